"""The rules of grants.json. They hold whatever the component asks for."""

from __future__ import annotations

import functools
import json
import re
from collections.abc import Iterable
from pathlib import Path, PurePath

_GRANTS = json.loads(Path(__file__).with_name("grants.json").read_bytes())

LIMITS: dict[str, int] = _GRANTS["limits"]
EXPORTS_VARIABLE: str = _GRANTS["exports_variable"]

_NOT_PARENT = r"(?!\.\./)"


def _any_of(expressions: Iterable[str]) -> re.Pattern[str]:
    return re.compile("|".join(expressions), re.ASCII | re.DOTALL | re.IGNORECASE)


def _backwards(pattern: str) -> str:
    """An expression for the parts of a path, last part first and each ended by a slash, that end with `pattern`."""
    parts = {"": r"/\Z", "**": f"(?:{_NOT_PARENT}[^/]*/)*"}
    return "".join(
        parts.get(part) or _NOT_PARENT + re.escape(part).replace(r"\*", "[^/]*") + "/"
        for part in reversed(pattern.split("/"))
    )


@functools.cache
def _paths(name: str) -> re.Pattern[str]:
    return _any_of(map(_backwards, _GRANTS[name]))


def is_listed(name: str, path: str) -> bool:
    """Whether `path` matches a pattern of the list called `name`."""
    parts = path.replace("\\", "/").split("/")
    return bool(_paths(name).match("/".join(reversed(parts)) + "/"))


_SECRET_VARIABLES = _any_of(re.escape(pattern).replace(r"\*", ".*") for pattern in _GRANTS["secret_variables"])


def is_secret(name: str) -> bool:
    """Whether a variable may be tested for presence only."""
    return bool(_SECRET_VARIABLES.fullmatch(name.replace("-", "_")))


def is_credential(path: str, real: str) -> bool:
    """Whether `path`, or the `real` path that it leads to, holds credentials."""
    return is_listed("credential_files", path) or is_listed("credential_files", real)


def may_read(path: str, real: str, roots: Iterable[str]) -> bool:
    """Whether the contents of `path`, which leads to `real`, may be read. `roots` are real paths."""
    is_in_reach = is_listed("manifests", path) or any(map(PurePath(real).is_relative_to, roots))
    return is_in_reach and not is_credential(path, real)


def may_read_keys(path: str, real: str) -> bool:
    """Whether a file may be read for the names of its keys."""
    return is_listed("key_files", path) and (is_listed("key_files", real) or not is_listed("credential_files", real))


def may_probe_with(args: list[str]) -> bool:
    """Whether a probe may pass these arguments. None of those allowed calls a model."""
    return args in _GRANTS["probe_arguments"]
