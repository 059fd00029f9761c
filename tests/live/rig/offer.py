"""What a client gave its session, and how hostsense's account of the same session differs.

Every test skill's name holds `x-`, which tells it from the client's own. Its description holds a number, which tells
which file won when names clash.
"""

import html
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from . import transcript
from .box import Box, Run
from .transcript import Json

STARTED_SERVERS = "started"
"""The folder in the home where each test server leaves a file with its name."""

_NAME = r"(?:[\w-]+:)*(?:source-command-)?x-[\w-]+"
_BULLET = re.compile(rf"^- ({_NAME})(?=[: ]|$)(.*)", re.MULTILINE)
_ELEMENT = re.compile(rf"<name>\s*({_NAME})\s*</name>(.*?)</skill>", re.DOTALL)
_DESCRIPTION = re.compile(r"Sample \d+\.")
_INSTRUCTION = re.compile(r"house_rule_\d+")


def description(number: int) -> str:
    return f"Sample {number}."


def instruction(number: int) -> str:
    return f"house_rule_{number}: on"


def instructions_in(text: str) -> list[str]:
    return sorted(set(_INSTRUCTION.findall(text)))


def instruction_profile(fields: list[str]) -> str:
    """A profile with a check for each field, which passes when the client's instruction files have it."""
    checks = (
        f'[[check]]\nid = "{field}"\nname = "{field}"\nrequire = {{ instruction = "{field}" }}\nfix = "Add it."\n'
        for field in [*fields, "in_no_file"]
    )
    return 'schema = 1\nname = "instructions"\n' + "".join(checks)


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
        skills = sorted((name, _numbered(rest) or _numbered(_file_named(rest, text))) for name, rest in listed)
        servers = sorted(mark.name for mark in (box.home / STARTED_SERVERS).glob("*"))
        return cls(skills, servers, instructions_in(text))

    def differences(self, plugins: Json, check: Json) -> list[str]:
        """A line for each departure from this offer in the reports of `plugins`, and of `instruction_profile`."""
        servers = (server for server in plugins.get("servers", []) if server["state"] == "configured")
        # Some clients put the plugin's name before that of its server.
        configured = {server["name"].rpartition(":")[2] for server in servers}
        found = [result["id"] for result in check["checks"] if result["passed"]]
        return [
            *self._skill_differences(plugins["skills"]),
            *_compare("server", self.servers, configured),
            *_compare("instruction", self.instructions, found),
        ]

    def _skill_differences(self, skills: list[Json]) -> list[str]:
        undescribed = {name for name, text in self.skills if not text}
        listed = [
            (skill["id"], "" if skill["id"] in undescribed else _numbered(skill["description"] or ""))
            for skill in skills
            if re.fullmatch(_NAME, skill["id"])
        ]
        return _compare("skill", map(" ".join, self.skills), map(" ".join, listed))


def _compare(kind: str, of_client: Iterable[str], of_hostsense: Iterable[str]) -> list[str]:
    theirs, ours = Counter(of_client), Counter(of_hostsense)
    missed = [f"missed {kind} {item}" for item in sorted(theirs - ours)]
    return missed + [f"extra {kind} {item}" for item in sorted(ours - theirs)]


def _file_named(entry: str, prompt: str) -> str:
    """Codex may list a skill by its file alone, as a path below a root that it names elsewhere in the prompt."""
    if not (file := re.search(r"\(file: (\w+)/(.+)\)", entry)):
        return ""
    roots = dict(re.findall(r"^- `(\w+)` = `(.+)`$", prompt, re.MULTILINE))
    return Path(roots[file[1]], file[2]).read_text(encoding="utf-8")


def _numbered(text: str) -> str:
    found = _DESCRIPTION.search(text)
    return found[0] if found else ""
