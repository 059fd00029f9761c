"""The command line. The component parses the arguments and renders the answer; this writes it out."""

from __future__ import annotations

import contextlib
import json
import os
import signal
import sys

from . import _grants, _imports, _sandbox
from ._caller import cause
from ._consent import Consent, may_be_command
from ._error import HostsenseError
from ._system import open_without_waiting, text

_WRONG_CALL = 2
_STDOUT, _STDERR = 1, 2
_OUTCOME_FIELDS = {"stdout", "stderr", "code", "exports", "handoff", "command"}


def main() -> int:
    # Python's own handler would wait for the component to return, then print a traceback.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    args = [text(arg) for arg in sys.argv[1:]]
    try:
        return _run(args)
    except HostsenseError as error:
        return _complain(error, args)


def _complain(error: HostsenseError, args: list[str]) -> int:
    """Reports a failure that the component could not, and gives the exit code."""
    is_hook = may_be_command("hook", args)
    with contextlib.suppress(OSError):
        if error.kind == "sandbox" and "--json" in args and not is_hook:
            fields = {"kind": error.kind, "message": error.message, "hint": error.hint}
            report = {"schema": 1, "error": fields, "warnings": []}
            _write(_STDOUT, json.dumps(report, indent=2) + "\n")
        else:
            _write(_STDERR, f"error: {error}\n")
    # An agent reads exit code 2 from a hook as a veto.
    return 0 if is_hook else _WRONG_CALL


def _run(args: list[str]) -> int:
    imports = _imports.live(Consent.of_command_line(args))
    # Python does not switch on a Windows console's escape codes.
    styled = os.isatty(_STDOUT) and sys.platform != "win32"
    outcome = _sandbox.bundled().call("detect/command.run", [args, styled], imports, _OUTCOME_FIELDS)
    with contextlib.suppress(OSError):
        _write(_STDERR, outcome["stderr"])
    try:
        _write(_STDOUT, outcome["stdout"])
    except BrokenPipeError:
        pass
    except OSError as error:
        raise HostsenseError("usage", f"cannot write to standard output: {cause(error)}") from error
    _append_exports(outcome["exports"])
    if outcome["handoff"]:
        command = outcome["handoff"]["command"]
        hint = "use the native command or the npm package"
        raise HostsenseError("usage", f"`{command}` is not part of the Python package", hint)
    return int(outcome["code"])


def _write(descriptor: int, output: str) -> None:
    """Writes UTF-8 with bare line feeds, whatever the locale, as every other host does."""
    if output:
        with open(descriptor, "wb", closefd=False) as stream:
            stream.write(output.encode())


def _append_exports(exports: str) -> None:
    path = os.environ.get(_grants.EXPORTS_VARIABLE)
    if not (path and exports):
        return
    try:
        with open_without_waiting(os.fsencode(path), "ab") as file:
            file.write(exports.encode())
    except OSError as error:
        warning = f"warning: cannot append to {path!r}, which {_grants.EXPORTS_VARIABLE} names: {cause(error)}\n"
        with contextlib.suppress(OSError):
            _write(_STDERR, warning)
