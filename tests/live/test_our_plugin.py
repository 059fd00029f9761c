"""The plugin in packages/plugin, as Claude Code's own commands see it."""

import shlex
import shutil

from rig.box import succeeded
from rig.case import LiveTest
from rig.clients import CLAUDE
from rig.paths import CHECKOUT
from rig.plugins import Loaded
from rig.server import REPOSITORY_URL
from rig.transcript import first_object


class OurPlugin(LiveTest):
    def setUp(self):
        super().setUp()
        self.box.add(CLAUDE)
        # Its users have no native binary.
        (self.box.bin / "hostsense").unlink()

    def assert_valid(self, folder):
        run = succeeded(self.box.run(["claude", "plugin", "validate", "--strict", str(folder)]))
        self.assertIn("Validation passed", run.stdout)

    def test_plugin_is_valid(self):
        self.assert_valid(CHECKOUT / "packages/plugin")

    def test_marketplace_is_valid(self):
        self.assert_valid(CHECKOUT)

    def test_installs_from_git_and_briefs_the_model(self):
        for part in (".claude-plugin", "packages/plugin"):
            shutil.copytree(CHECKOUT / part, self.box.market / part)
        self.box.shell("git init -q -b main; git add -A; git commit -qm Copy", self.box.market)
        before = self.box.play(CLAUDE)
        self.box.shell(f"claude plugin marketplace add {REPOSITORY_URL}; claude plugin install hostsense@hostsense")
        after = self.box.play(CLAUDE)

        started = next(line for line in after.stdout.splitlines() if '"hook_response"' in line)
        briefing = first_object(first_object(started)["stdout"])["hookSpecificOutput"]["additionalContext"].strip()
        self.assertIn("agent claude-code", briefing)
        self.assertIn(briefing, after.model_input())
        self.assertNotIn(briefing, before.model_input())

        loaded = Loaded.from_init_line(after)
        self.assertEqual(loaded.skills, ["hostsense:hostsense"])
        script = shlex.quote(f"{loaded.paths['hostsense@hostsense']}/skills/hostsense/scripts/hostsense")
        run = self.box.play(CLAUDE, CLAUDE.shell(f"sh {script} plugins --json > report.json"))
        self.assertEqual(Loaded.from_report(self.box.report(run)), loaded)
