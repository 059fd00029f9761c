"""Prints how each client differs from signals.json, and fails when a signal in the agent table is gone."""

from rig import clients, packages, signals
from rig.case import LiveTest, for_each
from rig.clients import CLAUDE
from rig.files import read_json

RECORDED = read_json(signals.BASELINE)


@for_each({client.name: client for client in clients.ALL})
class Signals(LiveTest):
    def check_still_shown_by(self, client):
        self.box.add(client)
        version = packages.selected[client.name]
        seen = signals.observe(self.box, client, version)
        if changes := signals.changes(RECORDED[client.name], seen):
            print(f"\n{client.name} {version} differs from signals.json:", *changes, sep="\n  ")
        self.assertEqual(signals.lost(RECORDED[client.name], seen), [], "guest/data/agents.toml relies on these")

    def test_another_release_is_noticed(self):
        self.box.add(CLAUDE)
        self.box.link("claude", packages.program("claude", "2.1.75"))
        lost = signals.lost(RECORDED["claude"], signals.observe(self.box, CLAUDE, "2.1.75"))
        self.assertIn("shell: variable AI_AGENT=claude-code_VERSION_agent", lost)
        self.assertNotIn("shell: variable CLAUDECODE=1", lost)
        self.assertNotIn("shell: variable CLAUDE_EFFORT=medium", lost, "gone too, but the table does not use it")
