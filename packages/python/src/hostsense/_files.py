"""The `fs` import: a read-only view of files, behind the grants."""

from __future__ import annotations

import contextlib
import itertools
import os
import stat
import sys

from . import _grants
from ._grants import LIMITS
from ._system import open_without_waiting, text
from ._values import Case, Err, Label, Ok, Some

NOT_GRANTED = Err(Label("not-granted"))
UNREADABLE = Err(Label("unreadable"))

# A path that holds NUL raises ValueError.
_REFUSED = (OSError, ValueError)
_JUNCTION_TAG = 0xA0000003


class Files:
    """The files as one export call sees them."""

    def __init__(self) -> None:
        self._roots: list[str] | None = None

    def cwd(self) -> Some | None:
        try:
            return Some(text(os.getcwdb()))
        except OSError:
            return None

    def confine(self, roots: list[str]) -> None:
        if self._roots is None:
            self._roots = []
            for root in roots:
                with contextlib.suppress(*_REFUSED):
                    self._roots.append(os.fsdecode(_real_path(root)))

    def stat(self, path: str) -> Ok | Err:
        try:
            return Ok(Some(_entry(path.encode())))
        except (FileNotFoundError, NotADirectoryError):
            return Ok(None)
        except _REFUSED:
            return UNREADABLE

    def read_folder(self, path: str) -> Ok | Err:
        try:
            with os.scandir(path.encode()) as entries:
                names = (name for entry in entries if (name := text(entry.name)).encode() == entry.name)
                return Ok(list(itertools.islice(names, LIMITS["folder_entries"] + 1)))
        except _REFUSED:
            return UNREADABLE

    def read(self, path: str, limit: int) -> Ok | Err:
        try:
            real = _real_path(path)
            if not _grants.may_read(path, os.fsdecode(real), self._roots or ()):
                return NOT_GRANTED
            with open_without_waiting(real) as file:
                if not stat.S_ISREG(os.fstat(file.fileno()).st_mode):
                    return UNREADABLE
                return Ok(file.read(min(limit, LIMITS["file_bytes"] + 1)))
        except _REFUSED:
            return UNREADABLE


def _real_path(path: str) -> bytes:
    return os.path.realpath(path.encode(), strict=True)


def _entry(path: bytes) -> Case:
    status = os.lstat(path)
    if stat.S_ISLNK(status.st_mode) or getattr(status, "st_reparse_tag", 0) == _JUNCTION_TAG:
        return Case("link", text(os.readlink(path)))
    if stat.S_ISDIR(status.st_mode):
        return Case("folder")
    if not stat.S_ISREG(status.st_mode):
        return Case("special")
    return Case("executable" if sys.platform == "win32" or status.st_mode & 0o111 else "file")
