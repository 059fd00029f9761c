"""What the figures were measured on."""

import os
import platform
import re
import time
from pathlib import Path

from programs import output
from rig import packages

_BUSY_CORES = 0.3


def description() -> str:
    model = re.search(r"^model name\s*: (.+)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    processor = f"{model[1] if model else platform.machine()}, {len(os.sched_getaffinity(0))} cores"
    tools = f"Rust {output('rustc', '--version').split()[1]}, Node.js {packages.selected['node']}"
    return f"Measured on {processor}, Linux {platform.release().split('-')[0]}, {tools}."


def _idle_core_seconds() -> float:
    return float(Path("/proc/uptime").read_text().split()[1])


def is_busy() -> bool:
    """Watches for a second. The load average would still show the build that came just before."""
    before, start = _idle_core_seconds(), time.monotonic()
    time.sleep(1)
    idle_cores = (_idle_core_seconds() - before) / (time.monotonic() - start)
    return os.sysconf("SC_NPROCESSORS_ONLN") - idle_cores > _BUSY_CORES
