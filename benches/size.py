"""File sizes and peak memory."""

import os
import shutil

import records
from programs import COMPONENT, JS_COMMAND, PLAIN_BUILD, RELEASED_COMPONENT, BenchError, built
from stage import Stage, printed
from stopwatch import Command
from tables import Row, table, verdict


def _megabytes(size: int) -> str:
    return f"{size / 10**6:.2f} MB"


def _peak_memory(stage: Stage, what: str, command: Command, runs: int, megabytes: int) -> Row:
    # A child's peak starts at its parent's size, so the parent is GNU time, which is far smaller than Python.
    gnu_time = shutil.which("time")
    if not gnu_time:
        raise BenchError("peak memory is measured with GNU time. Install the package `time`.")
    results = stage.run([Command([gnu_time, "--format", "%M", *command.argv], command.env)] * runs)
    for result in results:
        printed(result)
    peak = max(int(result.stderr) for result in results) * 1024
    return (f"Peak memory of {what}", _megabytes(peak), f"under {megabytes} MB", verdict(peak < megabytes * 10**6))


def measure(stage: Stage) -> str:
    files = {f"`{path.name}`": built(path) for path in (RELEASED_COMPONENT, COMPONENT, JS_COMMAND)}
    files |= {"Binary": stage.hostsense, "Binary, plain release build": built(PLAIN_BUILD)}
    rows: list[Row] = [(name, _megabytes(os.path.getsize(path)), "", "") for name, path in files.items()]

    for name, binary in (("`detect`", stage.hostsense), ("`detect`, plain release build", built(PLAIN_BUILD))):
        rows.append(_peak_memory(stage, name, stage.command(binary, "detect", "--json"), runs=20, megabytes=10))
    on_record, _ = records.session(stage, records.LONG)
    rows.append(_peak_memory(stage, f"`check`, {records.LONG} MB session record", on_record, runs=3, megabytes=40))
    return table(("What", "Size", "Target", "Result"), rows)
