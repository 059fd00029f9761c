"""The grants that depend on what the caller asked for."""

from __future__ import annotations

import itertools
import os
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from . import _grants


@dataclass(frozen=True)
class Consent:
    """What one call's arguments allow."""

    inputs: Collection[str] = ()
    """The files that the caller named."""
    probe: bool = False
    run: bool = False
    denied: Collection[str] = ()
    has_hook_input: bool = False
    """A hook's input may name a session record anywhere."""
    markers: bool = False

    @classmethod
    def of_command_line(cls, args: Sequence[str]) -> Consent:
        values = [arg.partition("=")[2] for arg in args if "=" in arg]
        is_hook = may_be_command("hook", args)
        return cls(
            inputs=[*args, *values, *(["-"] if "hook" in args else [])],
            probe="--probe" in args,
            run="--allow-run" in args,
            denied=_values_of("--deny", args),
            has_hook_input=is_hook or bool(_values_of("--context", args)),
            markers=is_hook,
        )

    def withholds_record(self) -> bool:
        return "record" in self.denied or "fs" in self.denied

    def may_run(self, program: str) -> bool:
        """The system would search for a relative name, and hand a batch file to a shell."""
        return self.run and os.path.isabs(program) and not _grants.is_listed("batch_files", program)

    def may_mark(self, name: str) -> bool:
        return self.markers and bool(re.fullmatch("[A-Za-z0-9_-]{1,128}", name))


def may_be_command(name: str, args: Sequence[str]) -> bool:
    """Whether `name` comes after nothing but flags and what may be their values."""
    follows_flag = False
    for arg in args:
        is_flag = arg.startswith("-")
        if arg == name or not (is_flag or follows_flag):
            return arg == name
        follows_flag = is_flag and "=" not in arg
    return False


def _values_of(flag: str, args: Sequence[str]) -> list[str]:
    joined = [arg.partition("=")[2] for arg in args if arg.startswith(f"{flag}=")]
    return joined + [value for arg, value in itertools.pairwise(args) if arg == flag]
