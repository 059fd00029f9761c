"""What a client gave its session.

Every test skill's name holds `x-`, which tells it from the client's own. Its description holds a number, which tells
which file won when names clash.
"""

import html
import json
import re
from dataclasses import dataclass
from pathlib import Path

from . import transcript
from .box import Box, Run

STARTED_SERVERS = "started"
"""The folder in the home where each test server leaves a file with its name."""

SKILL_ID = r"(?:[\w-]+:)*(?:source-command-)?x-[\w-]+"
_BULLET = re.compile(rf"^- ({SKILL_ID})(?=[: ]|$)(.*)", re.MULTILINE)
_ELEMENT = re.compile(rf"<name>\s*({SKILL_ID})\s*</name>(.*?)</skill>", re.DOTALL)
_DESCRIPTION = re.compile(r"Sample \d+\.")
_INSTRUCTION = re.compile(r"house_rule_\d+")


def description(number: int) -> str:
    return f"Sample {number}."


def instruction(number: int) -> str:
    return f"house_rule_{number}: on"


def instructions_in(text: str) -> list[str]:
    return sorted(set(_INSTRUCTION.findall(text)))


def description_in(text: str) -> str:
    found = _DESCRIPTION.search(text)
    return found[0] if found else ""


@dataclass(frozen=True)
class Offer:
    skills: list[tuple[str, str]]
    """Each skill's id, and its numbered description if one was shown."""
    servers: list[str]
    """The servers that were started."""
    instructions: list[str]
    """The numbered fields of instruction files that reached the model."""

    @classmethod
    def of_session(cls, box: Box, run: Run) -> "Offer":
        request = next((request for request in run.requests if request.get("tools")), None)
        if request is None:
            raise AssertionError(f"the client never prompted its model: {run}")
        text = html.unescape("\n".join(transcript.strings(request)))
        listed = _BULLET.findall(text) + _ELEMENT.findall(text)
        skills = sorted(
            (name, description_in(rest) or description_in(_file_named(rest, text))) for name, rest in listed
        )
        shown = {name for name, _ in skills}
        skills += [(name, "") for name in _announced(run) if name not in shown]
        servers = sorted(mark.name for mark in (box.home / STARTED_SERVERS).glob("*"))
        return cls(skills, servers, instructions_in(text))


def _announced(run: Run) -> list[str]:
    """Claude Code has skills that it does not list for the model, and names them in its `system/init` line."""
    lines = (json.loads(line) for line in run.stdout.splitlines() if '"subtype":"init"' in line)
    return [name for line in lines for name in line["slash_commands"] if re.fullmatch(SKILL_ID, name)]


def _file_named(entry: str, prompt: str) -> str:
    """Codex may list a skill by its file alone, as a path below a root that it names elsewhere in the prompt."""
    if not (file := re.search(r"\(file: (\w+)/(.+)\)", entry)):
        return ""
    roots = dict(re.findall(r"^- `(\w+)` = `(.+)`$", prompt, re.MULTILINE))
    return Path(roots[file[1]], file[2]).read_text(encoding="utf-8")
