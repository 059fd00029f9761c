"""Runs the tests several at a time. Each has a box and namespaces of its own, so they cannot disturb one another."""

import time
import unittest
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from .paths import LIVE


def discover(texts: list[str]) -> list[unittest.TestCase]:
    """The tests whose name holds one of `texts`, or all of them."""
    loader = unittest.TestLoader()
    loader.testNamePatterns = [f"*{text}*" for text in texts or [""]]
    return list(_flatten(loader.discover(str(LIVE))))


def run(tests: list[unittest.TestCase], jobs: int) -> int:
    """Prints each outcome as it comes, and returns how many tests did not pass."""
    pool = ThreadPoolExecutor(jobs)
    try:
        return list(pool.map(_passes, tests)).count(False)
    finally:
        pool.shutdown(cancel_futures=True)


def _flatten(suite: unittest.TestSuite) -> Iterator[unittest.TestCase]:
    for item in suite:
        yield from _flatten(item) if isinstance(item, unittest.TestSuite) else [item]


def _passes(test: unittest.TestCase) -> bool:
    result = unittest.TestResult()
    started = time.monotonic()
    test.run(result)
    # A skip counts as a failure, because the rig supplies all that a test needs.
    faults = [text for _, text in (*result.errors, *result.failures, *result.skipped)]
    heading = f"{'FAIL' if faults else 'ok  '} {test.id()} ({time.monotonic() - started:.0f} s)"
    print("\n".join([heading, *faults]) + "\n", end="", flush=True)
    return not faults
