"""Claude Code's terminal interface, with a simulated person at the keyboard."""

import json
import sys

from rig.box import succeeded
from rig.case import LiveTest, for_each
from rig.clients import CLAUDE, KEY
from rig.files import update_json
from rig.mcp_servers import OURS
from rig.paths import LIVE
from rig.transcript import first_object, prompt_for

RIGHT, DOWN, SPACE, ENTER = "\x1b[C", "\x1b[B", " ", "\r"
QUESTION = {"text": "Which store?", "options": [{"id": "notion", "label": "Notion"}, {"id": "sql", "label": "SQLite"}]}


@for_each(OURS)
class Attended(LiveTest):
    def check_shell_leaves_the_terminal_alone_and_mcp_shows_a_form(self, server):
        self.box.add(CLAUDE, {"hostsense": server})
        past_the_welcome = {
            "hasCompletedOnboarding": True,
            "customApiKeyResponses": {"approved": [KEY]},
            "projects": {str(self.box.project): {"hasTrustDialogAccepted": True}},
        }
        update_json(self.box.home / ".claude.json", past_the_welcome)
        steps = [
            ("Decline", RIGHT),
            ("Notion", DOWN),
            ("SQLite", SPACE),
            ("to expand", ENTER),
            ("Accept", ENTER),
            ("done", ""),
        ]
        claude = ["claude", prompt_for("main"), "--permission-mode", "default", "--allowedTools", "Bash,mcp__hostsense"]
        typist = [sys.executable, "-I", str(LIVE / "rig/typist.py"), json.dumps(steps)]
        calls = [CLAUDE.shell(self.box.reporter("detect")), *CLAUDE.mcp("hostsense", "ask", QUESTION)]
        run = succeeded(self.box.run([*typist, *claude], {"main": calls}))

        shell, form = self.box.report(run), first_object(run.results()[-1])
        self.assertEqual((shell["attended"], shell["ask"]), (True, "model"))
        self.assertEqual((form["channel"], form["answer"]), ("elicitation", "sql"))
