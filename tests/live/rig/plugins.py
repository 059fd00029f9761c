"""Makes Claude Code plugins and marketplaces, and reads what a session loaded."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from .box import Box, Run, succeeded
from .clients import CLAUDE
from .files import update_json, write
from .replies import Call
from .server import REPOSITORY_URL
from .transcript import Json

MARKET = "market"

# Tells the tests' own skills from those that ship with the client.
SKILL_PREFIX = "x-"


def skill(folder: Path, name: str | None = None) -> None:
    write(folder / "SKILL.md", f"---\nname: {name or folder.name}\ndescription: A test skill.\n---\nBody.\n")


def plugin(folder: Path, skills: Iterable[str] = ("main",), manifest: Json | None = None) -> None:
    write(folder / ".claude-plugin/plugin.json", {"name": folder.name, "version": "1.0.0", **(manifest or {})})
    for name in skills:
        skill(folder / "skills" / name)


def enable(settings: Path, **states: bool) -> None:
    """Replaces the `enabledPlugins` table of a settings file."""
    update_json(settings, {"enabledPlugins": {f"{name}@{MARKET}": state for name, state in states.items()}})


def publish(box: Box, entries: dict[str, Json]) -> None:
    """Lists the plugins under `box.market`, and makes that folder a repository."""
    listed = [{"name": name, "source": f"./{name}", **entry} for name, entry in entries.items()]
    write(
        box.market / ".claude-plugin/marketplace.json", {"name": MARKET, "owner": {"name": "Test"}, "plugins": listed}
    )
    box.shell("git init -q -b main; git add -A; git commit -qm Open", box.market)


def open_market(box: Box, entries: dict[str, Json], source: str = REPOSITORY_URL) -> None:
    """Publishes the plugins and adds their marketplace, from git unless `source` is its folder."""
    publish(box, entries)
    succeeded(box.run(["claude", "plugin", "marketplace", "add", source]))


def release(box: Box, name: str, version: str, skills: Iterable[str]) -> None:
    """Publishes a new version and refreshes the marketplace, which updates no installed plugin."""
    plugin(box.market / name, skills, {"version": version})
    box.shell(f"git add -A; git commit -qm Release; claude plugin marketplace update {MARKET}", box.market)


def install(box: Box, *names: str, scope: str = "user", cwd: Path | None = None) -> None:
    box.shell("; ".join(f"claude plugin install {name}@{MARKET} --scope {scope}" for name in names), cwd)


@dataclass(frozen=True)
class Loaded:
    """What a session has, less what is built into the client."""

    paths: dict[str, str]
    """Each plugin's id and folder. The folder tells which release."""
    skills: list[str]

    @classmethod
    def from_init_line(cls, run: Run) -> "Loaded":
        init = next(line for line in map(json.loads, run.stdout.splitlines()) if line.get("subtype") == "init")
        paths = {item["source"]: item["path"].rstrip("/") for item in init["plugins"] if item["path"] != "builtin"}
        return cls(paths, sorted(name for name in init["skills"] if ":" in name or name.startswith(SKILL_PREFIX)))

    @classmethod
    def from_report(cls, report: Json) -> "Loaded":
        paths = {item["id"]: item["path"] for item in report["plugins"] if item["state"] == "loaded"}
        return cls({name: paths[name] for name in report["loaded"]}, sorted(item["id"] for item in report["skills"]))


def settled_session(box: Box, calls: list[Call], flags: Iterable[str] = (), cwd: Path | None = None) -> Run:
    """A session that the files on disk describe.

    After it has loaded its plugins, Claude Code records any that are enabled but not installed. The disk then
    describes the next session, so that one is taken.
    """
    registry = box.home / ".claude/plugins/installed_plugins.json"
    for _ in range(3):
        before = registry.exists() and registry.read_bytes()
        run = succeeded(box.run([*CLAUDE.argv(), *flags], {"main": calls}, cwd))
        if before == (registry.exists() and registry.read_bytes()):
            return run
    raise AssertionError("Claude Code rewrites its plugin registry in every session")
