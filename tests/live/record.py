"""Rewrites what is recorded from the pinned clients: signals.json, and the cases in tests/cases/plugins-live.json.

hostsense takes no part, so the expected values are the clients' own.
"""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from rig import clients, isolation, packages, signals
from rig.box import Box
from rig.files import write
from rig.layouts import LAYOUTS, Layout
from rig.paths import CHECKOUT
from rig.plugins import Loaded, settled_session
from rig.transcript import Json

# The client's other files are caches, logs and state that have no bearing on what it loads.
_KEPT = (
    "settings*.json",
    "installed_plugins.json",
    "known_marketplaces.json",
    ".claude-plugin/*.json",
    "SKILL.md",
    ".orphaned_at",
    ".git",
    ".git/HEAD",
    "commondir",
)


@contextmanager
def _box_with(client: clients.Client) -> Iterator[Box]:
    box = Box()
    try:
        box.add(client)
        yield box
    finally:
        box.remove()


def _files(box: Box) -> dict[str, str]:
    found = {*box.home.glob("[!.]*.json"), *(path for pattern in _KEPT for path in box.home.rglob(pattern))}
    kept = [path for path in sorted(found) if path.is_file() and box.market not in path.parents]
    return {str(path): path.read_text(encoding="utf-8") for path in kept}


def _expected(loaded: Loaded, skills_only: bool) -> Json:
    expected: Json = {"skills": {"$only": [{"id": skill} for skill in loaded.skills]}}
    if not skills_only:
        expected["loaded"] = {"$only": list(loaded.paths)}
        if loaded.paths:
            expected["plugins"] = [{"id": plugin, "path": path} for plugin, path in loaded.paths.items()]
    return expected


def _case(name: str, layout: Layout) -> Json:
    with _box_with(clients.CLAUDE) as box:
        start = layout(box)
        loaded = Loaded.from_init_line(settled_session(box, [], start.flags, start.cwd))
        cwd = str(start.cwd or box.project)
        variables = {key: value for key, value in box.env.items() if key == "HOME" or "_PLUGIN_" in key}
        case = {
            "name": name.replace("_", "-"),
            "why": f"{layout.__doc__} Recorded from Claude Code {packages.selected['claude']}.",
            "args": ["plugins"],
            "snapshot": {
                "schema": 1,
                "os": "linux",
                "cwd": cwd,
                "env": {"CLAUDECODE": "1", **variables},
                "files": _files(box),
                "ancestors": [{"name": "claude", "argv": ["claude", *start.flags], "cwd": cwd}],
            },
            "exit": 0,
            "expect": _expected(loaded, start.skills_only),
        }
        neutral: Json = json.loads(json.dumps(case).replace(str(box.home), "/home/user"))
        return neutral


def _signals(client: clients.Client) -> list[str]:
    with _box_with(client) as box:
        return signals.observe(box, client, packages.selected[client.name])


def main() -> None:
    if obstacle := isolation.obstacle():
        sys.exit(f"error: recording needs Linux namespaces ({obstacle})")
    write(signals.BASELINE, {client.name: _signals(client) for client in clients.ALL})
    write(CHECKOUT / "tests/cases/plugins-live.json", [_case(name, layout) for name, layout in LAYOUTS.items()])


if __name__ == "__main__":
    main()
