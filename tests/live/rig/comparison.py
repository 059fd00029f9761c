"""How hostsense's account of a session differs from what the client gave that session."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from .clients import OPENCODE
from .offer import SKILL_ID, Offer, description_in, instructions_in
from .transcript import Json

WITHHELD = "withheld"
"""A skill or an import lies outside the folders that hostsense may read. The report says so, and gives no "no"."""

RACE = "race"
"""OpenCode reads its skills all at once. Of two with one name, it keeps whichever it finishes last."""


class Difference(NamedTuple):
    side: str
    """`missed` if only the client has it, `extra` if only hostsense does."""
    kind: str
    name: str
    text: str = ""

    @property
    def bare_name(self) -> str:
        return self.name.rpartition(":")[2]

    def __str__(self) -> str:
        return " ".join(self).strip()


def instruction_profile(files: dict[str, str]) -> str:
    """A profile with a check for each numbered field, which passes when the client's instruction files have it."""
    checks = (
        f'[[check]]\nid = "{field}"\nname = "{field}"\nrequire = {{ instruction = "{field}" }}\nfix = "Add it."\n'
        for field in [*instructions_in("".join(files.values())), "in_no_file"]
    )
    return 'schema = 1\nname = "instructions"\n' + "".join(checks)


@dataclass(frozen=True)
class Comparison:
    offer: Offer
    files: dict[str, str]
    """The layout: the text at each path."""
    links: dict[str, str]
    """The target of each of its links."""
    plugins: Json
    """The report of `hostsense plugins`."""
    check: Json
    """The report of `hostsense check` on `instruction_profile`."""

    def disagreements(self) -> list[Difference]:
        return [difference for difference in self._differences() if not self._excuse(difference)]

    def excuses(self) -> set[str]:
        """Why the other differences are no fault."""
        return {excuse for difference in self._differences() if (excuse := self._excuse(difference))}

    def sources(self, difference: Difference) -> list[str]:
        """The files that hold its numbered description, or else its name."""
        return self._holding(difference.text or difference.bare_name)

    def _differences(self) -> list[Difference]:
        undescribed = {name for name, text in self.offer.skills if not text}
        undescribed |= {skill["id"] for skill in self.plugins["skills"] if _is_unread_command(skill)}
        offered = [(name, "" if name in undescribed else text) for name, text in self.offer.skills]
        skills = [
            (skill["id"], "" if skill["id"] in undescribed else description_in(skill["description"] or ""))
            for skill in self.plugins["skills"]
            if re.fullmatch(SKILL_ID, skill["id"])
        ]
        servers = {server["name"] for server in self.plugins["servers"] if server["state"] == "configured"}
        instructions = [result["id"] for result in self.check["checks"] if result["passed"]]
        return [
            *_compare("skill", offered, skills),
            *_compare("server", _undescribed(self.offer.servers), _undescribed(servers)),
            *_compare("instruction", _undescribed(self.offer.instructions), _undescribed(instructions)),
        ]

    def _excuse(self, difference: Difference) -> str | None:
        if difference.kind == "instruction":
            result = next(it for it in self.check["checks"] if it["id"] == difference.name)
            return WITHHELD if result["passed"] is None and "outside the folders" in result["detail"] else None
        if difference.kind != "skill":
            return None
        if difference.bare_name in self._withheld_names():
            return WITHHELD
        is_clash = len(self._holding(f"name: {difference.name}")) > 1
        return RACE if is_clash and self.plugins["agent"] == OPENCODE.agent else None

    def _withheld_names(self) -> set[str]:
        if self.plugins["complete"]:
            return set()
        warnings = "\n".join(warning["message"] for warning in self.plugins["warnings"])
        names = set()
        for path in re.findall(r"^(\S+) leads outside", warnings, re.MULTILINE):
            # The path is that of one linked skill, or of a folder of skills.
            below = (
                f"{file}\n{text}" for file, text in (self.files | self.links).items() if file.startswith(f"{path}/")
            )
            names.update(re.findall(r"x-[\w-]+", "\n".join([path, *below])))
        return names

    def _holding(self, clue: str) -> list[str]:
        return [path for path, text in self.files.items() if re.search(rf"{re.escape(clue)}(?!\d)", text)]


def _is_unread_command(skill: Json) -> bool:
    """A host grants only the commands in a folder of that name. Any other is listed with no description."""
    return skill["kind"] == "command" and skill["description"] is None and "/commands/" not in (skill["path"] or "")


def _undescribed(names: Iterable[str]) -> list[tuple[str, str]]:
    return [(name, "") for name in names]


def _compare(kind: str, of_client: list[tuple[str, str]], of_hostsense: list[tuple[str, str]]) -> list[Difference]:
    theirs, ours = Counter(of_client), Counter(of_hostsense)
    missed = [Difference("missed", kind, *item) for item in sorted(theirs - ours)]
    return missed + [Difference("extra", kind, *item) for item in sorted(ours - theirs)]
