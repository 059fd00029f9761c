"""Each MCP server with the official TypeScript client, which opens with `initialize` or speaks 2026-07-28."""

import json
import shlex
import shutil

from rig import packages
from rig.case import LiveTest, for_each
from rig.mcp_servers import OURS
from rig.paths import LIVE

PROTOCOLS = ("initialize", "2026-07-28")


class OfficialClientTest(LiveTest):
    def converse(self, server, protocol, reply):
        shutil.copy(LIVE / "mcp-client.mts", self.box.project)
        (self.box.project / "node_modules").symlink_to(packages.modules("mcp-client"))
        seen = json.loads(self.box.shell(shlex.join(["node", "mcp-client.mts", protocol, reply, *server])))
        self.assertEqual(len(seen["forms"]), 1, "one form for the question, and none for a call with an answer")
        self.assertEqual(seen["resumed"]["answer"], "notion")
        return seen

    def assert_handed_back(self, report):
        self.assertEqual((report["status"], report["answer"], report["question"]["id"]), ("needs-input", None, "store"))


@for_each({f"{host}_{protocol}": (server, protocol) for host, server in OURS.items() for protocol in PROTOCOLS})
class OfficialClient(OfficialClientTest):
    def check_form_is_answered_and_every_result_fits_its_schema(self, setting):
        seen = self.converse(*setting, "sqlite")
        for text in ("Which store?", "Notion", "SQLite"):
            self.assertIn(text, json.dumps(seen["forms"]))
        self.assertEqual(seen["asked"]["answer"], "sqlite")
        self.assertCountEqual(seen["tools"], ["ask", *seen["reports"]])
        self.assertEqual({report["schema"] for report in seen["reports"].values()}, {1})
        self.assertEqual(seen["reports"]["detect"]["ask"], "elicitation")

    def check_decline_returns_the_question(self, setting):
        self.assert_handed_back(self.converse(*setting, "decline")["asked"])


@for_each(OURS)
class OfficialClientThatNeverAnswers(OfficialClientTest):
    def check_time_out_withdraws_the_form_and_returns_the_question(self, server):
        """Under 2026-07-28 the server never waits, so it has no time-out."""
        seen = self.converse(server, "initialize", "silence")
        self.assert_handed_back(seen["asked"])
        self.assertTrue(seen["withdrawn"])
