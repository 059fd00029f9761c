"""Runs hostsense inside real agent clients. docs/clients.md describes what is tested, and how."""

import argparse
import os
import sys
import unittest

from rig import isolation, packages
from rig.paths import BINARY, LIVE


def _release(text: str) -> tuple[str, str]:
    name, _, version = text.partition("@")
    if name not in packages.PINS or not version.replace(".", "").replace("-", "").isalnum():
        raise argparse.ArgumentTypeError(f"expected NAME@VERSION, with NAME one of {', '.join(packages.PINS)}")
    return name, version


def _select_and_install(latest: bool, chosen: list[tuple[str, str]]) -> None:
    if latest:
        packages.selected.update({name: packages.newest(name) for name in packages.PINS if name != "node"})
    packages.selected.update(chosen)
    for name, version in packages.selected.items():
        pinned = packages.PINS[name]["version"]
        print(f"{name} {version}" + ("" if version == pinned else f" (pinned: {pinned})"), flush=True)
        packages.modules(name)


def _run_tests(pattern: str) -> tuple[int, int]:
    loader = unittest.TestLoader()
    loader.testNamePatterns = [f"*{pattern}*"]
    result = unittest.TextTestRunner(sys.stdout, verbosity=2).run(loader.discover(str(LIVE)))
    failed = len(result.failures) + len(result.errors)
    return result.testsRun - len(result.skipped) - failed, failed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--latest", action="store_true", help="take the newest clients and report changed signals")
    parser.add_argument(
        "--use",
        type=_release,
        action="append",
        default=[],
        metavar="NAME@VERSION",
        help="take this release of a client",
    )
    parser.add_argument("-k", default="", metavar="TEXT", help="run only the tests whose name holds TEXT")
    options = parser.parse_args()

    if obstacle := isolation.obstacle():
        required = os.environ.get("CI") == "true"
        print(f"{'error' if required else 'skipped'}: live tests need Linux namespaces ({obstacle})")
        print(f"0 passed, {int(required)} failed")
        return int(required)
    if not BINARY.is_file():
        parser.error(f"{BINARY} does not exist. Run `cargo build --release`, or set HOSTSENSE_BIN.")
    try:
        _select_and_install(options.latest, options.use)
    except packages.InstallError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    passed, failed = _run_tests(options.k)
    if passed + failed == 0:
        parser.error(f"no test's name holds {options.k!r}")
    print(f"{passed} passed, {failed} failed")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main())
