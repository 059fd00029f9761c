"""The Windows build on real files and processes, under Wine: a home with spaces on C:, and a project on D:."""

import json
import shutil
import time

import pytest
from test_real_files import SECRET, skill, write

pytestmark = pytest.mark.platforms

HOME = r"C:\Users\Sam Smith"
PROJECT = r"D:\my project"
HOSTSENSE = r"C:\bin\hostsense.exe"


class Session:
    def __init__(self, wine, drive_d):
        self.wine, self.home, self.project = wine, wine.drive_c / "users/Sam Smith", drive_d / "my project"
        shutil.rmtree(self.home, ignore_errors=True)
        self.project.mkdir()
        wine.add_drive("D", drive_d)
        self.variables = {
            "USERPROFILE": HOME,
            "LOCALAPPDATA": rf"{HOME}\AppData\Local",
            "PATH": rf"{HOME}\tools",
            "PATHEXT": ".COM;.EXE;.BAT;.CMD",
            "CLAUDECODE": "1",
            "CLAUDE_CODE_ENTRYPOINT": "cli",
            "TURSO_URL": "libsql://tasks.example",
            "TURSO_AUTH_TOKEN": SECRET,
        }
        plugin = r".claude\plugins\cache\shop\waggle-turso\1.0.0"
        folder = self.home / plugin.replace("\\", "/")
        write(folder / ".claude-plugin/plugin.json", {"name": "waggle-turso", "version": "1.0.0"})
        write(folder / "skills/turso-provider/SKILL.md", "\ufeff" + skill("turso-provider").replace("\n", "\r\n"))
        # The registry spells the drive and the home in another case than the variable does.
        install = {"scope": "user", "installPath": rf"{HOME.lower()}\{plugin}", "version": "1.0.0"}
        registry = {"version": 2, "plugins": {"waggle-turso@shop": [install]}}
        write(self.home / ".claude/plugins/installed_plugins.json", registry)
        write(self.home / ".claude/settings.json", {"enabledPlugins": {"waggle-turso@shop": True}})
        write(self.home / ".claude/.credentials.json", {"token": SECRET})
        (self.home / "tools").mkdir()

    def run(self, args, through="", stdin=b""):
        outcome = self.wine.run_line(f"{through} {HOSTSENSE} {args}", PROJECT, self.variables, stdin)
        assert SECRET.encode() not in outcome.stdout + outcome.stderr
        return outcome

    def report(self, args, code=0, through=""):
        outcome = self.run(f"{args} --json", through)
        assert outcome.code == code, outcome
        return json.loads(outcome.stdout)

    def finding(self, probe, code, flags=""):
        write(self.project / "demo.toml", f"name = 'demo'\n[[check]]\nid = 'it'\nrequire = {probe}\n")
        return self.report(f"check demo.toml {flags}", code)["checks"][0]["detail"]


@pytest.fixture
def session(wine, tmp_path):
    return Session(wine, tmp_path)


def test_a_plugin_is_found_in_a_home_with_spaces(session):
    inventory = session.report("plugins")
    assert (inventory["loaded"], inventory["complete"]) == (["waggle-turso@shop"], True)
    assert [found["description"] for found in inventory["skills"]] == ["Sorts the café's notes ✓"]
    assert session.report("check waggle")["active_provider"] == "turso"


def test_the_project_is_on_another_drive(session):
    write(session.project / ".claude/settings.json", {"enabledPlugins": {"waggle-turso@shop": False}})
    write(session.project / "docs/Tool.yaml", "mode: fast\r\n")
    assert session.report("plugins")["loaded"] == []
    assert PROJECT in session.finding("{ file = 'docs/tool.*' }", 0)
    assert session.finding("{ yaml = 'docs/tool.yaml', pointer = '/mode', is = 'fast' }", 0)


def test_a_recording_replays_on_linux(session, world):
    snapshot = write(world.cwd / "snapshot.json", session.run("record check waggle").stdout)
    replayed = world.run("rust", ["check", "waggle", "--json", "--snapshot", str(snapshot)])
    assert json.loads(replayed.stdout) == session.report("check waggle")


@pytest.mark.parametrize(
    ("extensions", "found"),
    [(".COM;.EXE;.BAT;.CMD", "tool.bat"), (".CMD;.BAT", "tool.cmd"), (".EXE;.PY", "tool.py"), (".EXE", None)],
)
def test_pathext_picks_the_program(session, extensions, found):
    for name in ("tool.bat", "tool.cmd", "tool.py"):
        write(session.home / "tools" / name, "")
    session.variables["PATHEXT"] = extensions
    detail = session.finding("{ program = 'tool' }", 0 if found else 1)
    assert detail == (rf"{HOME}\tools\{found} is on PATH" if found else "tool is not on PATH")


def test_a_command_runs_only_when_allowed_and_never_through_a_shell(session):
    shutil.copy(session.wine.programs / "program.exe", session.home / "tools/tool.exe")
    write(session.home / "tools/script.cmd", "echo > ran.txt")
    version = "{ run = ['tool', '--version'], version = '>=1.2' }"
    assert "--allow-run" in session.finding(version, 3)
    assert "1.2.3" in session.finding(version, 0, "--allow-run")
    session.finding("{ run = ['script'] }", 3, "--allow-run")
    assert not (session.project / "ran.txt").exists()


def test_a_command_leaves_no_child_behind(session):
    shutil.copy(session.wine.programs / "program.exe", session.home / "tools/tool.exe")
    session.finding("{ run = ['tool', '--leave', 'orphan.txt'] }", 0, "--allow-run")
    # Started later, this one ends after the orphan would have.
    session.finding("{ run = ['tool', '--late', 'waited.txt'] }", 0, "--allow-run")
    time.sleep(0.5)
    assert sorted(file.name for file in session.project.glob("*.txt")) == ["waited.txt"]


def test_ancestors_give_the_order_of_the_agents(session):
    for name in ("claude.exe", "codex.exe"):
        shutil.copy(session.wine.programs / "program.exe", session.wine.programs / name)
    session.variables["CODEX_THREAD_ID"] = "t-1"
    for through, chain in [
        (r"C:\bin\claude.exe C:\bin\codex.exe", ["codex", "claude-code"]),
        (r"C:\bin\codex.exe C:\bin\claude.exe", ["claude-code", "codex"]),
    ]:
        detection = session.report("detect", through=through)
        assert (detection["chain"], detection["chain_ordered"]) == (chain, True)


def test_the_hook_briefs_and_exports(session):
    session.variables["CLAUDE_ENV_FILE"] = rf"{HOME}\exports.sh"
    event = {"hook_event_name": "SessionStart", "session_id": "s-1", "cwd": PROJECT}
    outcome = session.run("hook waggle", stdin=json.dumps(event).encode())
    assert outcome.code == 0 and b"turso" in outcome.stdout
    assert "turso" in (session.home / "exports.sh").read_text()


def test_a_skill_is_packed(session):
    (session.project / "my skill").mkdir()
    assert session.run('pack "my skill" --profile waggle --write-skill').code == 0
    assert "check waggle --brief" in (session.project / "my skill/SKILL.md").read_text()
