"""`check waggle` follows what the real `claude plugin` commands do."""

from rig.case import LiveTest
from rig.clients import CLAUDE
from rig.plugins import MARKET, install, open_market, plugin


class Waggle(LiveTest):
    def assert_verdict(self, status, provider, arguments=""):
        report = self.box.ask(CLAUDE, f"check waggle {arguments}")
        self.assertEqual((report["status"], report["active_provider"]), (status, provider), report["checks"])
        return report

    def test_follows_install_disable_and_uninstall(self):
        self.box.add(CLAUDE)
        self.box.env |= {"TURSO_URL": "libsql://tasks.example.invalid", "TURSO_AUTH_TOKEN": "fake-token"}
        for provider in ("sqlite", "turso"):
            plugin(self.box.market / f"waggle-{provider}", [f"{provider}-provider"])
        open_market(self.box, {"waggle-sqlite": {}, "waggle-turso": {}})
        self.assert_verdict("blocked", None)

        install(self.box, "waggle-sqlite")
        self.assertEqual(self.assert_verdict("ready", "sqlite")["load"], "waggle-sqlite:sqlite-provider")

        install(self.box, "waggle-turso", scope="project")
        question = self.assert_verdict("needs-input", None)["question"]
        self.assertEqual([option["id"] for option in question["options"]], ["sqlite", "turso"])
        self.assert_verdict("ready", "sqlite", f"--answer {question['id']}=sqlite")

        self.box.shell(f"claude plugin disable waggle-sqlite@{MARKET}")
        self.assert_verdict("ready", "turso")

        self.box.shell(f"claude plugin uninstall waggle-turso@{MARKET} --scope project")
        self.assert_verdict("blocked", None)
