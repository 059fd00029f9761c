"""Each client is named rightly in each role, alone and inside another."""

import shlex

from rig import clients, packages
from rig.case import LiveTest, for_each
from rig.clients import CLAUDE, CODEX, OPENCODE, UNSANDBOXED_CODEX
from rig.mcp_servers import OURS
from rig.transcript import first_object

QUESTION = {"id": "store", "text": "Which store?", "options": [{"id": "notion"}, {"id": "sqlite"}]}


def identity(report):
    return (report["agent"] or {}).get("id"), report["chain"], report["role"]


@for_each({client.name: client for client in clients.ALL})
class Named(LiveTest):
    def check_in_each_role(self, client):
        self.assert_named(client, OURS["native"])

    def test_by_the_node_server_in_claude(self):
        self.assert_named(CLAUDE, OURS["node"])

    def assert_named(self, client, server):
        events = ("SessionStart", client.before_tool) if client.before_tool else ()
        context = """printf '{"hook_input": %s}' "$(cat)" | """
        hooks = {event: context + self.box.reporter("detect --context -", event) for event in events}
        self.box.add(client, {"hostsense": server}, hooks)
        # The shell call comes first: in its turn, a client that connects in the background can do so.
        detecting = [client.shell(self.box.reporter("detect")), *client.mcp("hostsense", "detect", {})]
        asking = [*detecting, *client.mcp("hostsense", "ask", QUESTION)]
        run = self.box.play(client, *asking, *client.mcp("hostsense", "ask", {**QUESTION, "answer": "sqlite"}))
        detected, asked, resumed = (first_object(run.results()[end - 1]) for end in (len(detecting), len(asking), 0))

        self.assert_named_in_the_shell(client, self.box.report(run))
        for event in events:
            self.assertEqual(identity(self.box.report(run, event)), (client.agent, [client.agent], "hook"), event)
        self.assertEqual(identity(detected), (client.agent, [client.agent], "mcp-server"))
        self.assertEqual(detected["agent"]["version"], packages.selected[client.name])
        # Nobody watches a headless client, whether or not it declares elicitation, so the model gets the question.
        self.assertEqual((asked["question"]["id"], resumed["answer"]), ("store", "sqlite"))

    def assert_named_in_the_shell(self, client, report):
        # OpenCode gives its shell and its MCP servers the same variables.
        role = None if client is OPENCODE else "shell"
        self.assertEqual(identity(report), (client.agent, [client.agent], role))
        self.assertIn(report["agent"]["version"], (None, packages.selected[client.name]))
        self.assertNotEqual(report["ask"], "terminal")


class Nested(LiveTest):
    def detect_inside(self, outer, inner):
        self.box.add(outer)
        self.box.add(inner)
        scripts = {
            "main": [outer.shell(shlex.join(inner.argv("inner")) + " < /dev/null > inner.log 2>&1")],
            "inner": [inner.shell(self.box.reporter("detect"))],
        }
        return self.box.report(self.box.run(outer.argv(), scripts))

    def test_codex_inside_claude(self):
        report = self.detect_inside(CLAUDE, UNSANDBOXED_CODEX)
        self.assertEqual(identity(report), ("codex", ["codex", "claude-code"], "shell"))
        self.assertTrue(report["chain_ordered"])

    def test_sandboxed_codex_inside_claude(self):
        """The sandbox hides every process outside it."""
        report = self.detect_inside(CLAUDE, CODEX)
        self.assertEqual(identity(report), ("codex", ["codex", "claude-code"], "shell"))
        self.assertEqual(report["network"], "disabled")

    def test_claude_inside_codex(self):
        report = self.detect_inside(UNSANDBOXED_CODEX, CLAUDE)
        self.assertEqual(identity(report), ("claude-code", ["claude-code", "codex"], "shell"))
        self.assertTrue(report["chain_ordered"])

    def test_claude_inside_claude(self):
        report = self.detect_inside(CLAUDE, CLAUDE)
        self.assertEqual(identity(report), ("claude-code", ["claude-code", "claude-code"], "shell"))


class NoAgent(LiveTest):
    def test_installed_clients_are_not_running_ones(self):
        for client in clients.ALL:
            self.box.add(client)
        self.assertEqual(identity(first_object(self.box.shell("hostsense --json"))), (None, [], None))
