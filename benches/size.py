"""File sizes and peak memory."""

import os
import shutil

from programs import ARTIFACT, COMPONENT, PLAIN_BUILD, BenchError, built
from stage import Stage, printed
from tables import Row, table, verdict

_UNITS = {"KB": 10**3, "MB": 10**6}
_MEMORY_RUNS = 20


def _under(limit: int, unit: str, what: str, size: int) -> Row:
    amount = size / _UNITS[unit]
    return (what, f"{amount:.{0 if unit == 'KB' else 2}f} {unit}", f"under {limit} {unit}", verdict(amount < limit))


def _peak_memory(stage: Stage, binary: str) -> int:
    # A child's peak starts at its parent's size, so the parent is GNU time, which is far smaller than Python.
    gnu_time = shutil.which("time")
    if not gnu_time:
        raise BenchError("peak memory is measured with GNU time. Install the package `time`.")
    results = stage.run([stage.command(gnu_time, "--format", "%M", binary, "detect", "--json")] * _MEMORY_RUNS)
    for result in results:
        printed(result)
    return max(int(result.stderr) for result in results) * 1024


def measure(stage: Stage) -> str:
    rows = [_under(750, "KB", "Component", os.path.getsize(COMPONENT))]
    for name, binary in (("release artifact", built(ARTIFACT)), ("plain release build", built(PLAIN_BUILD))):
        rows.append(_under(8, "MB", f"Binary, {name}", os.path.getsize(binary)))
        rows.append(_under(10, "MB", f"Peak memory of `detect`, {name}", _peak_memory(stage, binary)))
    return table(("What", "Size", "Target", "Result"), rows)
