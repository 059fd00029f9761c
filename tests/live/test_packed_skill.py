"""What a skill costs before and after `pack --write-skill`. docs/skills.md gives the figures."""

import re
import shlex
from dataclasses import dataclass
from pathlib import Path

from rig import mcp_servers, transcript
from rig.box import Run, succeeded
from rig.case import LiveTest, for_each
from rig.clients import CLAUDE, CODEX, COPILOT, GEMINI, Client
from rig.files import write
from rig.paths import CHECKOUT, NODE_BUNDLE
from rig.plugins import install, open_market, plugin
from rig.replies import Call

SKILL = "---\nname: tasks\ndescription: Picks the task store.\n---\n"
NOTION_TOOLS = ["notion-search", "notion-fetch"]
NOTION = {"notion": mcp_servers.offering(*NOTION_TOOLS)}
ALLOW = '{"hookSpecificOutput": {"hookEventName": "PermissionRequest", "decision": {"behavior": "allow"}}}'
INVOKE = Call("Skill", {"skill": "tasks"})


@dataclass(frozen=True)
class Cost:
    shell_calls: int
    prompts: list[str]
    """The tool of each permission prompt."""
    characters: int
    """Of the skill's text, the model's commands and their results."""


def snippets(folder: Path) -> list[str]:
    return re.findall(r"```sh\n(.*?)```", (folder / "SKILL.md").read_text("utf-8"), re.DOTALL)


@for_each({"native": ["hostsense"], "node": ["node", str(NODE_BUNDLE)]})
class InClaudeCode(LiveTest):
    """Waggle's Notion provider is installed. It is ready only if the session has Notion's tools."""

    def setUp(self) -> None:
        super().setUp()
        self.prompts = self.box.home / "prompts"
        self.box.add(CLAUDE, NOTION, {"PermissionRequest": f"cat >> {self.prompts}; echo '{ALLOW}'"})
        plugin(self.box.market / "waggle-notion", ["notion-provider"])
        open_market(self.box, {"waggle-notion": {}})
        install(self.box, "waggle-notion")
        self.skill = self.box.project / ".claude/skills/tasks"
        write(self.skill / "SKILL.md", SKILL)

    def pack(self, *program: str) -> None:
        self.box.shell(shlex.join([*program, "pack", str(self.skill), "--profile", "waggle", "--write-skill"]))
        (self.box.bin / "hostsense").unlink()

    def measure(self, *commands: str) -> tuple[Run, Cost]:
        write(self.prompts, "")
        argv = ["claude", "-p", transcript.prompt_for("main"), "--permission-mode", "default"]
        run = succeeded(self.box.run(argv, {"main": [INVOKE, *map(CLAUDE.shell, commands)]}))
        prompts = re.findall(r'"tool_name":"(\w+)"', self.prompts.read_text("utf-8"))
        cost = Cost(len(commands), prompts, len("".join([run.skill_text(), *commands, *run.results()[1:]])))
        print(cost)
        return run, cost

    def check_the_skill_arrives_with_its_answer(self, program: list[str]) -> None:
        self.pack(*program)
        run, cost = self.measure()
        self.assertIn("waggle: ready", run.skill_text())
        self.assertIn('Load: "waggle-notion:notion-provider"', run.skill_text())
        self.assertEqual(cost.prompts, ["Skill"])
        self.assertLessEqual(cost.characters, 1500)

    def test_a_rule_for_the_skill_leaves_no_prompt(self) -> None:
        self.pack("hostsense")
        write(self.box.project / ".claude/settings.local.json", {"permissions": {"allow": ["Skill(tasks)"]}})
        run, cost = self.measure()
        self.assertIn("waggle: ready", run.skill_text())
        self.assertEqual(cost.prompts, [])

    def test_only_the_blocks_own_command_is_approved(self) -> None:
        self.pack("hostsense")
        _, cost = self.measure(f'sh "{self.skill}/scripts/hostsense" check waggle --brief --allow-run')
        self.assertEqual(cost.prompts, ["Skill", "Bash"])

    def test_the_steps_of_the_first_release_cost_more(self) -> None:
        self.pack("hostsense")
        steps = (CHECKOUT / "tests/released/0.1.0/skill.md").read_text("utf-8").split("---\n", 2)[2]
        write(self.skill / "SKILL.md", SKILL + steps)
        find, ask = snippets(self.skill)
        tools = ",".join(f"mcp__notion__{name}" for name in NOTION_TOOLS)
        ask = ask.replace("SCRIPT", f"{self.skill}/scripts/hostsense").replace("detect", "check waggle")
        ask = ask.replace("TOOLS", tools).replace("SKILLS", "tasks,waggle-notion:notion-provider")
        run, cost = self.measure(find.replace("${CLAUDE_SKILL_DIR}", str(self.skill)), ask)
        self.assertEqual(transcript.first_object(run.results()[2])["status"], "ready")
        self.assertEqual(cost.prompts, ["Bash", "Bash"])
        self.assertGreater(cost.characters, 6000)


@for_each({client.name: client for client in (CODEX, COPILOT, GEMINI)})
class WhereTheLineIsNotRun(LiveTest):
    def check_the_blocks_own_command_finds_the_profile(self, client: Client) -> None:
        self.box.add(client)
        skill = self.box.project / ".agents/skills/my tasks"
        write(skill / "SKILL.md", SKILL)
        write(self.box.project / "marker", "")
        write(self.box.project / "mine.toml", 'name = "mine"\n[[check]]\nid = "a"\nrequire = { file = "marker" }\n')
        self.box.shell(f"hostsense pack {shlex.quote(str(skill))} --profile mine.toml --write-skill")
        (self.box.bin / "hostsense").unlink()
        [command] = snippets(skill)
        invoke = {
            # It has no tool for skills: its model reads the file.
            CODEX: CODEX.shell(shlex.join(["cat", str(skill / "SKILL.md")])),
            COPILOT: Call("skill", {"skill": "tasks"}),
            GEMINI: Call("activate_skill", {"name": "tasks"}),
        }
        run = self.box.play(client, invoke[client], client.shell(command.replace("SKILL_DIR", str(skill))))
        # The last request is the first to hold the command's result.
        given = "\n".join(transcript.strings(run.requests_for("main")[-2]))
        self.assertTrue(re.search(r"(?m)^- tasks:|<name>tasks</name>", given), "the skill is not listed")
        self.assertTrue(command in given, "the model was not given the block")
        self.assertFalse("mine: ready" in given, "the client ran the line")
        self.assertIn("mine: ready", run.results()[1])
