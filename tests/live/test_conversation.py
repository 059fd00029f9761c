"""Hooks speak once, and in each client's own format."""

from rig import mcp_servers
from rig.case import LiveTest
from rig.clients import CLAUDE, COPILOT
from rig.files import update_json, write
from rig.transcript import strings

NEEDS_A_TOOL = 'name = "notes"\n[[check]]\nid = "tool"\nrequire = { tool = "wiki-search" }\n'
NEEDS_A_FILE = 'name = "demo"\n[[check]]\nid = "marker"\nrequire = { file = "marker" }\nfix = "Run `touch marker`."\n'


class ClaudeCode(LiveTest):
    def test_a_later_hook_settles_a_waiting_profile_once(self) -> None:
        write(self.box.project / "notes.toml", NEEDS_A_TOOL)
        hooks = dict.fromkeys(("SessionStart", "PreToolUse"), "hostsense hook notes.toml")
        self.box.add(CLAUDE, {"wiki": mcp_servers.offering("wiki-search")}, hooks)
        run = self.box.play(CLAUDE, *(CLAUDE.shell(f"touch {name}") for name in "abc"))
        conversation = "\n".join(strings(run.requests[-1]))
        self.assertEqual([conversation.count(f"notes: {status}") for status in ("needs-input", "ready")], [1, 1])

    def test_several_hooks_say_the_opening_line_once(self) -> None:
        self.box.add(CLAUDE)
        hooks = [{"type": "command", "command": f"hostsense hook {name}"} for name in ("waggle", "taskmaster", "")]
        update_json(self.box.home / ".claude/settings.json", {"hooks": {"SessionStart": [{"hooks": hooks}]}})
        conversation = "\n".join(strings(self.box.play(CLAUDE).requests[-1]))
        lines = ("hostsense: agent claude-code", "waggle: blocked", "taskmaster: blocked")
        self.assertEqual([conversation.count(line) for line in lines], [1, 1, 1])


class Copilot(LiveTest):
    def test_hooks_under_its_own_event_names_brief_refuse_and_let_the_fix_run(self) -> None:
        self.box.add(COPILOT)
        write(self.box.project / "demo.toml", NEEDS_A_FILE)
        hook = [{"type": "command", "bash": "hostsense hook demo.toml --gate 'Bash(touch *)'"}]
        hooks = {"version": 1, "hooks": {"sessionStart": hook, "preToolUse": hook}}
        write(self.box.home / ".copilot/hooks/demo.json", hooks)
        run = self.box.play(COPILOT, *(COPILOT.shell(f"touch {name}") for name in ("early", "marker", "late")))
        self.assertIn("demo: blocked", "\n".join(strings(run.requests_for("main")[0])))
        self.assertIn("touch marker", run.results()[0])
        self.assertEqual(sorted(path.name for path in self.box.project.iterdir()), ["demo.toml", "late", "marker"])
