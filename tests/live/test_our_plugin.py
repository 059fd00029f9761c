"""The plugin in packages/plugin installs, lists its skill and briefs the model in each client."""

import re
import shlex
import shutil

from rig.box import succeeded
from rig.case import LiveTest, for_each
from rig.clients import CLAUDE, CODEX, COPILOT, GEMINI, QWEN
from rig.paths import CHECKOUT
from rig.plugins import Loaded
from rig.replies import Call
from rig.server import REPOSITORY_URL

LISTED = r"(?m)^- hostsense:hostsense\b|<name>\s*(hostsense:)?hostsense\s*</name>"

# In the top folder of a clone.
INSTALL = {
    CLAUDE: "claude plugin marketplace add ./; claude plugin install hostsense@hostsense",
    CODEX: "codex plugin marketplace add ./; codex plugin add hostsense@hostsense",
    COPILOT: "copilot plugin marketplace add ./; copilot plugin install hostsense@hostsense",
    GEMINI: "GEMINI_CLI_TRUST_WORKSPACE=true gemini extensions install ./packages/plugin --consent",
    QWEN: 'qwen extensions install "$PWD:hostsense" --consent',
}


@for_each({client.name: client for client in INSTALL})
class OurPlugin(LiveTest):
    def setUp(self):
        super().setUp()
        # Its users have no native command.
        (self.box.bin / "hostsense").unlink()
        for part in (".claude-plugin", "packages/plugin"):
            shutil.copytree(CHECKOUT / part, self.box.market / part)

    def check_installs_lists_its_skill_and_briefs_the_model(self, client):
        self.box.add(client)
        self.box.shell(INSTALL[client], self.box.market)
        offered = self.box.play(client).model_input()
        self.assertTrue(re.search(LISTED, offered), "the skill is not listed")
        self.assertTrue(f"hostsense: agent {client.agent}" in offered, "the model was not briefed")

    def test_plugin_and_marketplace_are_valid(self):
        self.box.add(CLAUDE)
        for folder in (CHECKOUT / "packages/plugin", CHECKOUT):
            run = succeeded(self.box.run(["claude", "plugin", "validate", "--strict", str(folder)]))
            self.assertIn("Validation passed", run.stdout)

    def test_installed_from_git_its_skill_arrives_with_an_answer(self):
        self.box.add(CLAUDE)
        self.box.shell("git init -q -b main; git add -A; git commit -qm Copy", self.box.market)
        self.box.shell(f"claude plugin marketplace add {REPOSITORY_URL}; claude plugin install hostsense@hostsense")
        argv = [*CLAUDE.argv(), "--allowedTools", "Skill(hostsense:hostsense)"]
        run = succeeded(self.box.run(argv, {"main": [Call("Skill", {"skill": "hostsense:hostsense"})]}))
        self.assertRegex(run.skill_text(), r"(?s)claude-code.*\nNext: ")

        loaded = Loaded.from_init_line(run)
        script = shlex.quote(f"{loaded.paths['hostsense@hostsense']}/skills/hostsense/scripts/hostsense")
        run = self.box.play(CLAUDE, CLAUDE.shell(f"sh {script} plugins --json > report.json"))
        self.assertEqual(Loaded.from_report(self.box.report(run)), loaded)
