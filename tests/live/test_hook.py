"""`hostsense hook` reaches the model, the shell and the client's permission check."""

from rig import clients
from rig.case import LiveTest, for_each
from rig.clients import CLAUDE
from rig.files import write
from rig.plugins import install, open_market, plugin

PROFILE = """
schema = 1
name = "demo"

[[check]]
id = "marker"
name = "Marker file"
severity = "critical"
require = { file = "marker" }
fix = "Create the marker file."
"""
FIX = "Create the marker file"


@for_each({client.name: client for client in clients.ALL if client.before_tool})
class Hooks(LiveTest):
    def setUp(self):
        super().setUp()
        write(self.box.project / "demo.toml", PROFILE)

    def check_session_start_reaches_the_model(self, client):
        self.box.add(client, hooks={"SessionStart": "hostsense hook demo.toml"})
        self.assertIn(FIX, self.box.play(client).model_input())

    def check_gate_refuses_until_the_profile_is_ready(self, client):
        """`Bash` stands for each client's shell tool, whatever its name there."""
        self.box.add(client, hooks={client.before_tool: "hostsense hook demo.toml --gate Bash"})
        ran = self.box.project / "ran"

        refused = self.box.play(client, client.shell("touch ran"))
        self.assertFalse(ran.exists(), refused)
        self.assertIn(FIX, refused.results()[0])

        write(self.box.project / "marker", "")
        allowed = self.box.play(client, client.shell("touch ran"))
        self.assertTrue(ran.exists(), allowed)


class ClaudeHooks(LiveTest):
    def test_gate_leaves_other_tools_alone(self):
        self.box.add(CLAUDE, hooks={"PreToolUse": "hostsense hook waggle --gate 'mcp__*'"})
        run = self.box.play(CLAUDE, CLAUDE.shell("touch ran"))
        self.assertTrue((self.box.project / "ran").exists(), run)

    def test_gate_on_one_command(self):
        self.box.add(CLAUDE, hooks={"PreToolUse": "hostsense hook taskmaster --gate 'Bash(touch gated*)'"})
        run = self.box.play(CLAUDE, CLAUDE.shell("true && touch gated"), CLAUDE.shell("touch free"))
        self.assertEqual([path.name for path in self.box.project.iterdir()], ["free"], run)

    def test_exports_reach_the_shell(self):
        self.box.add(CLAUDE, hooks={"SessionStart": "hostsense hook waggle"})
        plugin(self.box.market / "waggle-sqlite", ["sqlite-provider"])
        open_market(self.box, {"waggle-sqlite": {}})
        install(self.box, "waggle-sqlite")
        run = self.box.play(CLAUDE, CLAUDE.shell("env | grep ^HOSTSENSE_"))
        self.assertIn("waggle-sqlite:sqlite-provider", run.model_input())
        exported = dict(line.split("=", 1) for line in run.results()[0].splitlines() if "=" in line)
        self.assertEqual(exported.get("HOSTSENSE_AGENT"), "claude-code", exported)
        self.assertEqual(exported.get("HOSTSENSE_WAGGLE_PROVIDER"), "sqlite", exported)

    def test_broken_profile_does_not_break_the_session(self):
        write(self.box.project / "broken.toml", "name = ")
        self.box.add(CLAUDE, hooks={"SessionStart": "hostsense hook broken.toml"})
        run = self.box.play(CLAUDE, CLAUDE.shell("echo alive"))
        self.assertIn("alive", run.results()[0])
        self.assertIn('"outcome":"success"', run.stdout)
