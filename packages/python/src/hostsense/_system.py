"""Small differences between systems, and between Python's text and the component's.

The component speaks UTF-8 whatever the locale, so paths go to the system as bytes and come back through `text`.
"""

from __future__ import annotations

import os
import sys
from pathlib import Path
from typing import BinaryIO, Literal

OS = {"darwin": "macos", "win32": "windows"}.get(sys.platform, sys.platform)


def text(value: str | bytes) -> str:
    """A name or value from the system, with U+FFFD for bytes that are not UTF-8."""
    return os.fsencode(value).decode(errors="replace")


def variable(name: str) -> str | None:
    """The value of an environment variable."""
    value = os.environ.get(os.fsdecode(name.encode()))
    return None if value is None else text(value)


def open_without_waiting(path: bytes, mode: Literal["rb", "ab"] = "rb") -> BinaryIO:
    """A plain `open` of a FIFO waits for its other end."""
    extra = getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_NOCTTY", 0)
    return open(path, mode, opener=lambda name, flags: os.open(name, flags | extra, 0o666))


def is_address_space_limited() -> bool:
    """Whether this process runs under `ulimit -v`."""
    if sys.platform == "win32":
        return False
    import resource

    return resource.getrlimit(resource.RLIMIT_AS)[0] != resource.RLIM_INFINITY


def cache_folder() -> Path:
    """This package's folder in the user's cache, made if need be. Raises `OSError` or `RuntimeError`."""
    folder = _user_cache() / "hostsense"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def _user_cache() -> Path:
    variable = "LOCALAPPDATA" if sys.platform == "win32" else "XDG_CACHE_HOME"
    named = Path(os.environ.get(variable, ""))
    if named.is_absolute():
        return named
    home = Path.home()
    if not (home.is_absolute() and home.is_dir()):
        raise RuntimeError("no home folder")
    return home / ("Library/Caches" if sys.platform == "darwin" else ".cache")
