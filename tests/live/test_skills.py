"""`hostsense plugins` lists the skills that each client offers its model, from the same folders."""

import re

from rig import clients
from rig.case import LiveTest, for_each
from rig.plugins import skill

FOLDERS = (".agents", ".claude", ".codex", ".config/opencode", ".cursor", ".gemini", ".opencode", ".qwen")

# The start of an entry in a skill list: a bullet, or a name tag.
LISTED = re.compile(r"(?:^- |<name>\s*)(x-[\w-]+)", re.MULTILINE)


@for_each({client.name: client for client in clients.ALL})
class Skills(LiveTest):
    def check_folders_read_by(self, client):
        self.box.add(client)
        for owner, base in (("user", self.box.home), ("project", self.box.project)):
            for folder in FOLDERS:
                skill(base / folder / "skills" / f"x-{owner}-{re.sub('[./]', '', folder)}")
        for folder in (".agents", ".claude"):
            skill(self.box.project / folder / "skills/x-folder-name", "x-frontmatter-name")

        run = self.box.play(client, client.shell(self.box.reporter("plugins")))
        offered = set(LISTED.findall(run.model_input()))
        ours = {item["id"] for item in self.box.report(run)["skills"] if item["id"].startswith("x-")}
        self.assertTrue(offered, run)
        self.assertEqual(ours, offered)
