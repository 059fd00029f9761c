"""The rules of grants.json. They hold whatever the component asks for."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Sequence
from pathlib import Path, PurePath

_GRANTS = json.loads(Path(__file__).with_name("grants.json").read_bytes())

LIMITS: dict[str, int] = _GRANTS["limits"]
EXPORTS_VARIABLE: str = _GRANTS["exports_variable"]


def _any_of(patterns: Iterable[str]) -> re.Pattern[str]:
    choices = "|".join(re.escape(pattern).replace(r"\*", ".*") for pattern in patterns)
    return re.compile(choices, re.ASCII | re.DOTALL | re.IGNORECASE)


_SECRET_VARIABLES = _any_of(_GRANTS["secret_variables"])
_CREDENTIAL_FILES = _any_of(_GRANTS["credential_files"])
_MANIFESTS = _any_of(_GRANTS["manifests"])


def is_secret(name: str) -> bool:
    """Whether a variable may be tested for presence only."""
    return bool(_SECRET_VARIABLES.fullmatch(name.replace("-", "_")))


def may_read(path: str, real: str, roots: Iterable[str]) -> bool:
    """Whether the contents of `path`, which leads to `real`, may be read. `roots` are real paths."""
    if any(_CREDENTIAL_FILES.fullmatch(name.replace("\\", "/")) for name in (path, real)):
        return False
    return bool(_MANIFESTS.fullmatch(PurePath(path).name)) or any(map(PurePath(real).is_relative_to, roots))


def may_probe_with(args: list[str]) -> bool:
    """Whether a probe may pass these arguments. None of those allowed calls a model."""
    return args in _GRANTS["probe_arguments"]


def named_inputs(args: Sequence[str]) -> list[str]:
    """The files that a command line names. Only these may be read as the caller's input."""
    values = [arg.partition("=")[2] for arg in args if "=" in arg]
    return [*args, *values, *(["-"] if "hook" in args else [])]
