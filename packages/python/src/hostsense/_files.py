"""The `fs` and `files` imports: a read-only view of files, behind the grants."""

from __future__ import annotations

import contextlib
import itertools
import os
import stat
import sys
from collections.abc import Callable

from . import _grants
from ._consent import Consent
from ._grants import LIMITS
from ._system import open_without_waiting, text
from ._values import Case, Err, Label, Ok, Some

DENIED = Err(Label("denied"))
NOT_GRANTED = Err(Label("not-granted"))
UNREADABLE = Err(Label("unreadable"))

# A path that holds NUL raises ValueError.
_REFUSED = (OSError, ValueError)
_JUNCTION_TAG = 0xA0000003


class Files:
    """The files as one export call sees them."""

    def __init__(self, consent: Consent) -> None:
        self._consent = consent
        self._roots: list[str] | None = None
        self._record: str | None = None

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
        limit = min(limit, LIMITS["file_bytes"] + 1)
        return _read_if(path, 0, limit, lambda real: _grants.may_read(path, real, self._roots or ()))

    def read_keys(self, path: str, limit: int) -> Ok | Err:
        limit = min(limit, LIMITS["file_bytes"] + 1)
        return _read_if(path, 0, limit, lambda real: _grants.may_read_keys(path, real))

    def read_program(self, path: str, limit: int) -> Ok | Err:
        def is_granted(real: str) -> bool:
            is_program = _is_executable(real) or _grants.is_listed("program_files", path)
            return is_program and not _grants.is_credential(path, real)

        return _read_if(path, 0, min(limit, LIMITS["program_bytes"]), is_granted)

    def read_record(self, path: str, offset: int, limit: int) -> Ok | Err:
        if self._consent.withholds_record():
            return DENIED
        limit = min(limit, LIMITS["record_chunk_bytes"])
        return _read_if(path, offset, limit, lambda real: self._admit_record(path, real, offset))

    def _admit_record(self, path: str, real: str, offset: int) -> bool:
        """After a yes, no other file is admitted."""
        if self._record is None:
            is_in_reach = self._consent.has_hook_input or _grants.is_listed("record_files", path)
            if is_in_reach and real.lower().endswith(".jsonl") and not _grants.is_credential(path, real):
                self._record = real
        return real == self._record and offset <= LIMITS["record_bytes"]


def _read_if(path: str, offset: int, limit: int, is_granted: Callable[[str], bool]) -> Ok | Err:
    """Up to `limit` bytes from `offset`, if `is_granted` says so of the real path."""
    try:
        real = _real_path(path)
        if not is_granted(os.fsdecode(real)):
            return NOT_GRANTED
        with open_without_waiting(real) as file:
            if not stat.S_ISREG(os.fstat(file.fileno()).st_mode):
                return UNREADABLE
            file.seek(offset)
            return Ok(file.read(limit))
    except _REFUSED:
        return UNREADABLE


def _is_executable(real: str) -> bool:
    if sys.platform == "win32":
        return "." not in os.path.basename(real)
    return bool(os.stat(real).st_mode & 0o111)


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
