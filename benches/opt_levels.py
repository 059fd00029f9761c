"""The component as rustc optimises it for size and for speed. The second gives Node.js more to load."""

import os
import shutil
import sys
from pathlib import Path

import inventories
import records
from comparisons import duration
from programs import CHECKOUT, COMPONENT, JS_COMMAND, PLAIN_BUILD, TARGET, output
from stage import Stage, printed
from stopwatch import Command
from tables import table

_LEVELS = ("s", "3")
_BUILDS = TARGET / "bench/opt-level"


def _build_hosts() -> None:
    output("cargo", "build", "--release", "--package", "hostsense")
    output("npm", "--prefix", str(CHECKOUT / "packages/js"), "run", "build")


def _build(levels: list[str]) -> None:
    """The hosts embed the committed component, so each level takes its place for a while."""
    committed = COMPONENT.read_bytes()
    try:
        for level in levels:
            print(f"building at opt-level {level}", file=sys.stderr)
            output("env", f"CARGO_PROFILE_COMPONENT_OPT_LEVEL={level}", "cargo", "xtask", "component", "extended")
            _build_hosts()
            (_BUILDS / level).mkdir(parents=True, exist_ok=True)
            for built in (COMPONENT, PLAIN_BUILD, JS_COMMAND):
                shutil.copy(built, _BUILDS / level)
    finally:
        COMPONENT.write_bytes(committed)
    _build_hosts()


def _is_built(level: str) -> bool:
    copy = _BUILDS / level / JS_COMMAND.name
    sources = (path for path in (CHECKOUT / "guest").rglob("*") if path.is_file())
    return copy.exists() and copy.stat().st_mtime > max(map(os.path.getmtime, sources))


def measure(stage: Stage) -> str:
    if missing := [level for level in _LEVELS if not _is_built(level)]:
        _build(missing)
    inventories.claude_code(stage.box.home)
    on_record, _ = records.session(stage, records.SHORT)

    def commands(folder: Path) -> list[Command]:
        native = str(folder / PLAIN_BUILD.name)
        return [
            stage.command(native, "detect", "--json"),
            stage.command(native, "plugins", "--json"),
            Command([native, *on_record.argv[1:]], on_record.env),
            stage.command(stage.node, str(folder / JS_COMMAND.name), "detect", "--json"),
        ]

    work = ("`detect`", "`plugins`, 20 plugins", f"`check`, {records.SHORT} MB record", "`detect`, JavaScript command")
    results = iter(stage.run([command for level in _LEVELS for command in commands(_BUILDS / level)], 50))
    rows = []
    for level in _LEVELS:
        row = [f"`{level}`", f"{(_BUILDS / level / COMPONENT.name).stat().st_size / 1000:,.0f} KB"]
        for _, result in zip(work, results, strict=False):
            printed(result)
            assert result.seconds
            row.append(duration(result.seconds))
        rows.append(row)
    return table(("`opt-level`", "Component", *work), rows)
