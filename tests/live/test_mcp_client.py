"""`hostsense mcp` with the official TypeScript client, which opens with `initialize` or speaks 2026-07-28."""

import json
import shutil

from rig import packages
from rig.case import LiveTest, for_each
from rig.paths import LIVE


@for_each({"initialize": "initialize", "2026_07_28": "2026-07-28"})
class OfficialClient(LiveTest):
    def converse(self, protocol, reply):
        shutil.copy(LIVE / "mcp-client.mts", self.box.project)
        (self.box.project / "node_modules").symlink_to(packages.modules("mcp-client"))
        seen = json.loads(self.box.shell(f"node mcp-client.mts {protocol} {reply}"))
        self.assertEqual(len(seen["forms"]), 1, "one form for the question, and none for a call with an answer")
        self.assertEqual(seen["resumed"]["answer"], "notion")
        return seen

    def assert_handed_back(self, report):
        self.assertEqual((report["status"], report["answer"], report["question"]["id"]), ("needs-input", None, "store"))

    def check_elicitation_round_trip(self, protocol):
        seen = self.converse(protocol, "sqlite")
        for text in ("Which store?", "Notion", "SQLite"):
            self.assertIn(text, json.dumps(seen["forms"]))
        self.assertEqual(seen["asked"]["answer"], "sqlite")

    def check_decline_returns_the_question(self, protocol):
        self.assert_handed_back(self.converse(protocol, "decline")["asked"])

    def check_every_result_fits_its_schema(self, protocol):
        seen = self.converse(protocol, "sqlite")
        self.assertCountEqual(seen["tools"], ["ask", *seen["reports"]])
        self.assertEqual({report["schema"] for report in seen["reports"].values()}, {1})
        self.assertEqual(seen["reports"]["detect"]["ask"], "elicitation")

    def test_time_out_withdraws_the_form_and_returns_the_question(self):
        """Under 2026-07-28 the server never waits, so it has no time-out."""
        seen = self.converse("initialize", "silence")
        self.assert_handed_back(seen["asked"])
        self.assertTrue(seen["withdrawn"])
