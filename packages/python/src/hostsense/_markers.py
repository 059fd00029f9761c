"""The `markers` import: empty files in the user's cache folder, by which a hook knows what it has said."""

from __future__ import annotations

import contextlib
import os
import time
from pathlib import Path

from ._consent import Consent
from ._grants import LIMITS
from ._system import cache_folder
from ._values import Some

_KEEP_SECONDS = LIMITS["marker_days"] * 24 * 60 * 60


def mark(consent: Consent, name: str) -> Some | None:
    if not (consent.may_mark(name) and (folder := _folder())):
        return None
    try:
        (folder / name).touch(exist_ok=False)
    except FileExistsError:
        return Some(False)
    except OSError:
        return None
    # Another hook may be clearing up too, and what is left goes next time.
    with contextlib.suppress(OSError):
        _remove_old(folder)
    return Some(True)


def is_marked(consent: Consent, name: str) -> Some | None:
    if not (consent.may_mark(name) and (folder := _folder())):
        return None
    return Some(os.path.exists(folder / name))


def _folder() -> Path | None:
    """Every host uses the same folder, so that plugins that ship different ones still agree."""
    try:
        folder = cache_folder() / "markers"
        folder.mkdir(mode=0o700, exist_ok=True)
    except (OSError, RuntimeError):
        return None
    return folder


def _remove_old(folder: Path) -> None:
    for marker in folder.iterdir():
        status = marker.lstat()
        if status.st_size == 0 and status.st_mtime < time.time() - _KEEP_SECONDS:
            marker.unlink()
