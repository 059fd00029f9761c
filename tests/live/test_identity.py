"""Each client is named rightly in each role, alone and inside another."""

import shlex

from rig import clients, packages
from rig.case import LiveTest, for_each
from rig.clients import CLAUDE, CODEX, OPENCODE, UNSANDBOXED_CODEX
from rig.transcript import first_object

SERVER = {"hostsense": ["hostsense", "mcp"]}


def identity(report):
    return (report["agent"] or {}).get("id"), report["chain"], report["role"]


@for_each({client.name: client for client in clients.ALL})
class Named(LiveTest):
    def check_from_the_shell_tool(self, client):
        self.box.add(client)
        report = self.box.ask(client, "detect")
        # OpenCode gives its shell and its MCP servers the same variables.
        role = None if client is OPENCODE else "shell"
        self.assertEqual(identity(report), (client.agent, [client.agent], role))
        self.assertIn(report["agent"]["version"], (None, packages.selected[client.name]))
        self.assertNotEqual(report["ask"], "terminal")

    def check_as_an_mcp_client(self, client):
        self.box.add(client, SERVER)
        # The shell call takes a turn, in which a client that connects in the background can do so.
        run = self.box.play(client, client.shell("true"), *client.mcp("hostsense", "detect", {}))
        report = first_object(run.results()[-1])
        self.assertEqual(identity(report), (client.agent, [client.agent], "mcp-server"))
        self.assertEqual(report["agent"]["version"], packages.selected[client.name])

    def check_question_returns_to_the_model_and_resumes(self, client):
        """Nobody watches a headless client, whether or not it declares elicitation."""
        self.box.add(client, SERVER)
        question = {"id": "store", "text": "Which store?", "options": [{"id": "notion"}, {"id": "sqlite"}]}
        asking = [client.shell("true"), *client.mcp("hostsense", "ask", question)]
        resuming = client.mcp("hostsense", "ask", {**question, "answer": "sqlite"})
        results = self.box.play(client, *asking, *resuming).results()
        self.assertEqual(first_object(results[len(asking) - 1])["question"]["id"], "store")
        self.assertEqual(first_object(results[-1])["answer"], "sqlite")


@for_each({client.name: client for client in clients.ALL if client.before_tool})
class NamedInHooks(LiveTest):
    def check_from_a_hook(self, client):
        events = ("SessionStart", client.before_tool)
        context = """printf '{"hook_input": %s}' "$(cat)" | """
        hooks = {event: context + self.box.reporter("detect --context -", event) for event in events}
        self.box.add(client, hooks=hooks)
        run = self.box.play(client, client.shell("true"))
        for event in events:
            self.assertEqual(identity(self.box.report(run, event)), (client.agent, [client.agent], "hook"), event)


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
