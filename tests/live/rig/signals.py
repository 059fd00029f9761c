"""Everything by which a client could be recognised, as lines that stay the same from run to run."""

import re
import shlex
import sys
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path

from .box import Box
from .clients import Client
from .paths import CHECKOUT, LIVE
from .transcript import Json

BASELINE = LIVE / "signals.json"
_TABLE = CHECKOUT / "guest/data/agents.toml"

# The word that starts a line here, and the agent table's key for that kind of signal.
_TABLE_KEYS = {"variable": "env", "process": "process", "client": "mcp", "input": "hook"}
_SET_BY_SHELLS = {"_", "OLDPWD", "PATH", "PWD", "SHLVL"}
_NOT_THE_CLIENT = {"bash", "dash", "sh", Path(sys.executable).name[:15]}


def observe(box: Box, client: Client, version: str) -> list[str]:
    """Runs one session with a witness in each role."""

    def witness(role: str) -> list[str]:
        return [sys.executable, "-I", str(LIVE / "rig/witness.py"), role, str(box.project / f"{role}.json")]

    hooks = {"SessionStart": shlex.join(witness("hook"))} if client.before_tool else {}
    client.configure(box.home, box.project, {"witness": witness("mcp")}, hooks)
    run = box.play(client, client.shell(shlex.join(witness("shell"))))
    roles = ["shell", "mcp", *(["hook"] if hooks else [])]
    return sorted({f"{role}: {line}" for role in roles for line in _lines(box.report(run, role), box.env, version)})


def changes(before: list[str], after: list[str]) -> list[str]:
    gone = [f"- {line}" for line in before if line not in after]
    new = [f"+ {line}" for line in after if line not in before]
    return sorted(gone + new, key=lambda line: line[2:])


def lost(before: list[str], after: list[str]) -> list[str]:
    """The lines that are gone or changed, among those whose subject the agent table names."""
    table = _TABLE.read_text(encoding="utf-8")

    def in_table(line: str) -> bool:
        _role, kind, subject = line.partition("=")[0].split(" ", 2)
        patterns = re.findall(rf'\b{_TABLE_KEYS[kind]} = "([^"]+)"', table) if kind in _TABLE_KEYS else []
        return any(fnmatchcase(subject, pattern) for pattern in patterns)

    return [line for line in before if line not in after and in_table(line)]


def _lines(seen: Json, given: dict[str, str], version: str) -> Iterator[str]:
    for name, value in seen["env"].items():
        if name not in _SET_BY_SHELLS and given.get(name) != value:
            yield f"variable {name}={_steady(value, version)}"
    yield from (f"process {name}" for name in seen["ancestors"] if name not in _NOT_THE_CLIENT)
    yield from (f"input {key}" for key in seen.get("input", {}))
    if "initialize" in seen:
        yield f"opens with {seen['first_method']}"
        yield f"client {seen['initialize']['clientInfo']['name']}"
        yield from (f"capability {name}" for name in seen["initialize"]["capabilities"])


def _steady(value: str, version: str) -> str:
    """Keeps flags and short words. Ids, paths and tokens become `*`."""
    value = value.replace(version, "VERSION").replace(version.replace(".", "-"), "VERSION")
    return value if re.fullmatch(r"[01]|[A-Za-z_.-]{0,30}", value) else "*"
