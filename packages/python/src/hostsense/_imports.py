"""The component's imports, by interface and function, as wit/capabilities.wit describes them."""

from __future__ import annotations

from collections.abc import Callable

from . import _grants, _terminal
from ._ancestors import ancestors
from ._caller import Consent
from ._files import Files
from ._system import OS, variable
from ._values import Case, Some, optional

Imports = dict[str, dict[str, Callable[..., object]]]


def live(consent: Consent) -> Imports:
    """The real machine, for one export call."""
    files = Files()
    return {
        "env": {"get": _get, "is-set": _is_set},
        "fs": {
            "cwd": files.cwd,
            "confine": files.confine,
            "stat": files.stat,
            "read-folder": files.read_folder,
            "read": files.read,
        },
        # What only the caller knows reaches the component in the request's context.
        "tools": {"tool-names": _not_known, "skill-names": _not_known},
        "session": {
            "os": lambda: OS,
            "ancestors": _ancestors,
            "terminal": lambda: Some(_terminal.is_available()),
            "prompt": _not_known,
            "mcp-client": _not_known,
            "hook-input": _not_known,
        },
        "caller": {"read-input": consent.read_input, "read-line": _terminal.read_line, "probe": consent.probe},
    }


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
