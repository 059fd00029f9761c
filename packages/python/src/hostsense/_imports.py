"""The component's imports, by interface and function, as wit/ describes them."""

from __future__ import annotations

import functools
import time
from collections.abc import Callable, Mapping

from . import _grants, _markers, _terminal
from ._ancestors import ancestors
from ._caller import NOT_GRANTED, Caller
from ._consent import Consent
from ._files import Files
from ._grants import LIMITS
from ._system import OS, variable
from ._values import Case, Err, Ok, Some, Utf8, optional

Imports = dict[str, dict[str, Callable[..., object]]]


def live(consent: Consent, texts: Mapping[str, str] | None = None) -> Imports:
    """The real machine, for one export call. `texts` are inputs by name that are not files."""
    files, caller = Files(consent), Caller(consent, texts)
    return {
        "detect/env": {"get": _get, "is-set": _is_set},
        "detect/fs": {"cwd": files.cwd, "confine": files.confine, "stat": files.stat, "read-folder": files.read_folder},
        # What only the caller knows reaches the component in the request's context.
        "detect/tools": {"tool-names": _not_known, "skill-names": _not_known},
        "detect/session": {
            "os": lambda: OS,
            "ancestors": _ancestors,
            "terminal": lambda: Some(_terminal.is_available()),
            "prompt": _not_known,
            "mcp-client": _not_known,
            "hook-input": _not_known,
        },
        "detect/caller": {"read-line": _terminal.read_line, "probe": caller.probe},
        "extended/files": {
            "read": _as_content(files.read),
            "read-input": _as_content(caller.read_input),
            "read-record": _as_content(files.read_record),
            "read-keys": _as_content(files.read_keys),
            "read-program": _as_content(files.read_program),
        },
        "extended/clock": {"pause": _Clock().pause},
        "extended/processes": {"are-slow": lambda: False},
        "extended/commands": {"run": caller.run},
        "extended/markers": {
            "mark": functools.partial(_markers.mark, consent),
            "is-marked": functools.partial(_markers.is_marked, consent),
        },
        # This package is not one file, so it has nothing to pack.
        "extended/packing": {"own-program": _not_known, "write-file": lambda *_: NOT_GRANTED},
    }


class _Clock:
    def __init__(self) -> None:
        self._left = LIMITS["pause_ms"]

    def pause(self, millis: int) -> bool:
        granted = min(max(millis, 1), self._left)
        self._left -= granted
        time.sleep(granted / 1000)
        return granted > 0


def _as_content(read: Callable[..., Ok | Err]) -> Callable[..., Ok | Err]:
    def read_content(*args: object) -> Ok | Err:
        result = read(*args)
        return Ok(_content(result.value)) if isinstance(result, Ok) else result

    return read_content


def _content(data: bytes) -> Case:
    """Bytes travel as a string, because the C API takes 80 bytes of memory for each item of a list."""
    try:
        data.decode()
    except UnicodeDecodeError:
        return Case("latin1", Utf8(data.decode("latin-1").encode()))
    return Case("utf8", Utf8(data))


def _get(names: list[str]) -> list[Case]:
    return [_value(name) for name in names]


def _is_set(name: str) -> Some:
    return Some(bool(variable(name)))


def _value(name: str) -> Case:
    value = variable(name)
    if value is None:
        return Case("unset")
    return Case("denied") if _grants.is_secret(name) else Case("text", value)


def _ancestors() -> Some | None:
    found = ancestors()
    return optional(found and [{"name": it.name, "argv": it.argv, "cwd": optional(it.cwd)} for it in found])


def _not_known() -> None:
    return None
