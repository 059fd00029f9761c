"""This process's ancestors, from the system's own interfaces. No program is started."""

from __future__ import annotations

import contextlib
import os
import sys
from collections.abc import Callable
from typing import NamedTuple

from ._grants import LIMITS
from ._system import text


class Process(NamedTuple):
    name: str
    argv: list[str]
    cwd: str | None
    parent: int


def from_proc(pid: int) -> Process | None:
    """A process as Linux's /proc describes it, if it can be seen."""
    cmdline, cwd = b"", None
    try:
        with open(f"/proc/{pid}/stat", "rb") as file:
            # The line is `pid (name) state parent ...`, and the name may hold spaces and brackets.
            name, _, fields = file.read().partition(b"(")[2].rpartition(b")")
        parent = int(fields.split()[1])
    except (OSError, IndexError, ValueError):
        return None
    with contextlib.suppress(OSError), open(f"/proc/{pid}/cmdline", "rb") as file:
        cmdline = file.read(LIMITS["argument_bytes"])
    with contextlib.suppress(OSError):
        cwd = text(os.readlink(f"/proc/{pid}/cwd"))
    return Process(text(name), _arguments(cmdline), cwd, parent)


def from_psutil(pid: int) -> Process | None:
    """A process as the system calls of macOS or Windows describe it, if it can be seen."""
    import psutil

    try:
        process = psutil.Process(pid)
        facts = process.as_dict(["name", "cmdline", "cwd"])
        # Unlike the bare parent id, this notices an id that a newer process has taken over.
        parent = process.parent()
    except psutil.Error:
        return None
    cmdline = b"\0".join(map(os.fsencode, facts["cmdline"] or ()))[: LIMITS["argument_bytes"]]
    cwd = text(facts["cwd"]) if facts["cwd"] else None
    return Process(text(facts["name"] or ""), _arguments(cmdline), cwd, parent.pid if parent else 0)


def _arguments(cmdline: bytes) -> list[str]:
    joined = text(cmdline.rstrip(b"\0"))
    return joined.split("\0") if joined else []


def ancestors(
    describe: Callable[[int], Process | None] = from_proc if sys.platform == "linux" else from_psutil,
) -> list[Process] | None:
    """Parent first. `None` when not even the parent can be seen."""
    found: list[Process] = []
    pid = os.getppid()
    while pid and len(found) < LIMITS["ancestors"]:
        process = describe(pid)
        if process is None:
            return found or None
        found.append(process)
        pid = process.parent
    return found
