"""Small differences between systems, and between Python's text and the component's.

The component speaks UTF-8 whatever the locale, so paths go to the system as bytes and come back through `text`.
"""

from __future__ import annotations

import os
import sys
from typing import BinaryIO

OS = {"darwin": "macos", "win32": "windows"}.get(sys.platform, sys.platform)


def text(value: str | bytes) -> str:
    """A name or value from the system, with U+FFFD for bytes that are not UTF-8."""
    return os.fsencode(value).decode(errors="replace")


def variable(name: str) -> str | None:
    """The value of an environment variable."""
    value = os.environ.get(os.fsdecode(name.encode()))
    return None if value is None else text(value)


def open_without_waiting(path: bytes) -> BinaryIO:
    """Opens a file for reading. A plain `open` of a FIFO waits for a writer."""
    extra = getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_NOCTTY", 0)
    return open(path, "rb", opener=lambda name, flags: os.open(name, flags | extra))
