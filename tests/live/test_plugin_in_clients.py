"""The plugin in packages/plugin installs, lists its skill and briefs the model in each client."""

import re
import shutil

from rig.case import LiveTest, for_each
from rig.clients import CLAUDE, CODEX, COPILOT, GEMINI, QWEN, Client
from rig.paths import CHECKOUT

LISTED = re.compile(r"^- hostsense:hostsense\b|<name>\s*(hostsense:)?hostsense\s*</name>", re.MULTILINE)
INSTALL = {
    CLAUDE: "claude plugin marketplace add {0}; claude plugin install hostsense@hostsense",
    CODEX: "codex plugin marketplace add {0}; codex plugin add hostsense@hostsense",
    COPILOT: "copilot plugin marketplace add {0}; copilot plugin install hostsense@hostsense",
    GEMINI: "GEMINI_CLI_TRUST_WORKSPACE=true gemini extensions install {0}/packages/plugin --consent",
    QWEN: "qwen extensions install {0}:hostsense --consent",
}


@for_each({client.name: client for client in INSTALL})
class OurPluginInEachClient(LiveTest):
    def check_installs_lists_its_skill_and_briefs_the_model(self, client: Client) -> None:
        self.box.add(client)
        # Its users have no native command.
        (self.box.bin / "hostsense").unlink()
        for part in (".claude-plugin", "packages/plugin"):
            shutil.copytree(CHECKOUT / part, self.box.market / part)
        self.box.shell(INSTALL[client].format(self.box.market))
        offered = self.box.play(client).model_input()
        self.assertTrue(LISTED.search(offered), "the skill is not listed")
        self.assertTrue(f"hostsense: agent {client.agent}" in offered, "the model was not briefed")
