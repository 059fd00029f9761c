"""What was written against 0.1.0 keeps working: a host with only its imports and grants, and its examples.

test_cases.py runs every case on that host, and host/tests/native/compatibility.rs runs the Rust example.
"""

import json
import os
import shutil
import subprocess
import sys

import pytest
from hosts import ROOT

EXAMPLES = ROOT / "tests/released/0.1.0/examples"
SESSION = "11111111-2222-4333-8444-555555555555"


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content))


def add_plugin(folder, name):
    write(folder / f"plugins/cache/shop/{name}/1.0.0/.claude-plugin/plugin.json", {"name": name, "version": "1.0.0"})


@pytest.fixture
def both(world, released_host):
    """Gives the reports of the released host and of today's, on real files."""
    released = [shutil.which("env"), f"PYTHONPATH={released_host}", sys.executable, "-m", "hostsense"]

    def reports(*args):
        line = [*args, "--json", "--deny", "process"]
        return [json.loads(world.execute([*host, *line]).stdout) for host in (released, world.command("rust"))]

    return reports


def test_the_released_host_still_sees_claude_codes_plugins(world, both):
    world.env = {"CLAUDECODE": "1"}
    claude = world.folder / ".claude"
    add_plugin(claude, "waggle-sqlite")
    install = {"scope": "user", "installPath": str(claude / "plugins/cache/shop/waggle-sqlite/1.0.0")}
    write(claude / "plugins/installed_plugins.json", {"version": 2, "plugins": {"waggle-sqlite@shop": [install]}})
    write(claude / "settings.json", {"enabledPlugins": {"waggle-sqlite@shop": True}})

    released, today = both("plugins")
    assert released["loaded"] == ["waggle-sqlite@shop"]
    assert released["plugins"] == today["plugins"]
    assert [report["active_provider"] for report in both("check", "waggle")] == ["sqlite", "sqlite"]


def test_a_file_outside_the_released_grants_leaves_the_answer_unknown(world, both):
    world.env = {"GEMINI_CLI": "1"}
    write(world.folder / ".gemini/extensions/notes/gemini-extension.json", {"name": "notes", "version": "1.0.0"})
    write(
        world.cwd / "p.toml", 'name = "p"\n[[check]]\nid = "c"\nrequire = { plugin = "notes" }\nfix = "Install it."\n'
    )

    assert [report["complete"] for report in both("plugins")] == [False, True]
    assert [report["status"] for report in both("check", "p.toml")] == ["needs-input", "ready"]


def test_a_session_record_that_the_released_host_cannot_stream_leaves_the_answer_unknown(world, both):
    world.env = {"CLAUDECODE": "1", "CLAUDE_CODE_SESSION_ID": SESSION}
    call = {"type": "tool_use", "id": "call", "name": "Bash"}
    rows = [
        {"type": "api-request-shape", "shapeHash": "s", "shape": {"tools": [{"name": "mcp__notion__notion-search"}]}},
        {"type": "api-request", "id": "r", "shapeHash": "s"},
        {"type": "assistant", "uuid": "a", "parentUuid": None, "requestRef": "r", "message": {"content": [call]}},
    ]
    write(world.folder / f".claude/projects/-project/{SESSION}.jsonl", "".join(json.dumps(row) + "\n" for row in rows))

    released, today = both("check", "agentic-tasks")
    assert (released["status"], released["needs"]) == ("needs-input", ["tools"])
    assert today["active_provider"] == "notion"


@pytest.fixture
def example(world):
    """Runs a program in a PID namespace, where it cannot see the processes above the test run."""
    alone = [shutil.which("unshare") or "unshare", "--map-root-user", "--pid", "--fork", "--mount-proc"]
    if not shutil.which("unshare") or subprocess.call([*alone, "true"]) != 0:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("cannot make a PID namespace here")
    world.env = {"CLAUDECODE": "1"}

    def run(*command):
        outcome = world.execute([*alone, *command])
        return f"{outcome.code} {(outcome.stdout + outcome.stderr).decode()}"

    return run


def test_the_released_node_example(world, example):
    (world.cwd / "node_modules").mkdir()
    (world.cwd / "node_modules/hostsense").symlink_to(ROOT / "packages/js")
    command = [shutil.which("node"), shutil.copy(EXAMPLES / "preflight.mjs", world.cwd)]
    for name in ("waggle-sqlite", "waggle-turso"):
        add_plugin(world.folder / ".claude", name)

    assert example(*command, "waggle") == "3 Name a provider: sqlite, turso.\n"
    assert example(*command, "waggle", "sqlite") == "0 Ready in cli. Provider: sqlite.\n"
    blocked = example(*command, "waggle", "turso")
    assert blocked.startswith("1 ") and "setup turso" in blocked
    assert example(*command, "wagle").startswith("2 profile error")


def test_the_released_python_example(example):
    command = [sys.executable, "-I", EXAMPLES / "preflight.py"]
    airtable, notion = "mcp__airtable__list_records", "mcp__notion__notion-search"

    assert example(*command, airtable).startswith("0 Using airtable in ")
    asked = example(*command, airtable, notion)
    assert asked.startswith("3 ") and "- notion" in asked
    blocked = example(*command)
    assert blocked.startswith("1 ") and "setting-up-tasks" in blocked
