"""Installs plugins with each client's own commands, and switches one off again where the client can."""

from collections.abc import Callable
from typing import NamedTuple

from .box import Box
from .clients import Client
from .files import update_json, write
from .plugins import MARKET, plugin, publish, skill
from .server import REPOSITORY_URL

_NAMES = ("a", "b", "off")


class Expected(NamedTuple):
    plugins: list[str]
    skills: list[str]
    words: tuple[str, ...] = ()
    """What the model is told by plugins that have no skill to show that they were loaded."""


def perform(box: Box, client: Client) -> Expected:
    for name in _NAMES:
        plugin(box.market / name, [f"x-of-{name}"])
    return _INSTALLERS[client.name](box)


def _publish_with_a_command(box: Box) -> None:
    write(box.market / "a/commands/x-do.md", "---\ndescription: A test command.\n---\nBody.\n")
    publish(box, {name: {} for name in _NAMES})


def _claude(box: Box) -> Expected:
    _publish_with_a_command(box)
    box.shell(f"""
        claude plugin marketplace add {REPOSITORY_URL}
        claude plugin install a@{MARKET}
        claude plugin install b@{MARKET} --scope project
        claude plugin install off@{MARKET}
        claude plugin disable off@{MARKET}
    """)
    return Expected([f"a@{MARKET}", f"b@{MARKET}"], ["a:x-of-a", "a:x-do", "b:x-of-b"])


def _codex(box: Box) -> Expected:
    _publish_with_a_command(box)
    box.shell(f"""
        codex plugin marketplace add ~/market
        for name in a b off; do codex plugin add $name@{MARKET}; done
        codex plugin remove off@{MARKET}
    """)
    return Expected([f"a@{MARKET}", f"b@{MARKET}"], ["a:x-of-a", "a:source-command-x-do", "b:x-of-b"])


def _copilot(box: Box) -> Expected:
    _publish_with_a_command(box)
    plugin(box.home / "direct", ["x-of-direct"])
    box.shell(f"""
        copilot plugin install ~/direct
        copilot plugin disable direct
        copilot plugin marketplace add {REPOSITORY_URL}
        for name in a b off; do copilot plugin install $name@{MARKET}; done
        copilot plugin disable off@{MARKET}
    """)
    return Expected([f"a@{MARKET}", f"b@{MARKET}"], ["x-of-a", "x-do", "x-of-b"])


def _gemini(box: Box) -> Expected:
    for name in _NAMES:
        write(box.market / name / "gemini-extension.json", {"name": name, "version": "1.0.0"})
    update_json(box.home / ".gemini/trustedFolders.json", {str(box.market): "TRUST_FOLDER"})
    box.shell("""
        gemini extensions install ~/market/a --consent
        gemini extensions link ~/market/b --consent
        gemini extensions install ~/market/off --consent
        gemini extensions disable off --scope workspace
    """)
    return Expected(["a@extension", "b@extension"], ["x-of-a", "x-of-b"])


def _qwen(box: Box) -> Expected:
    """`a` stays a plugin for Claude Code, which Qwen Code converts."""
    publish(box, {"a": {}})
    for name in ("b", "off"):
        write(box.market / name / "qwen-extension.json", {"name": name, "version": "1.0.0"})
    box.shell("""
        qwen extensions install ~/market:a --consent
        echo y | qwen extensions link ~/market/b
        qwen extensions install ~/market/off --consent
        qwen extensions disable off
    """)
    return Expected(["a@extension", "b@extension"], ["a:x-of-a", "b:x-of-b"])


def _opencode(box: Box) -> Expected:
    """Its plugins are JavaScript modules, and bring no skills by their files."""
    write(box.market / "a/package.json", {"name": "a", "version": "1.0.0", "type": "module", "main": "index.js"})
    hook = '"experimental.chat.system.transform": async (_, output) => { output.system.push("words-of-a"); }'
    write(box.market / "a/index.js", f"export default async () => ({{ {hook} }});\n")
    skill(box.project / ".agents/skills/x-of-project")
    box.shell("opencode plugin ~/market/a --global")
    return Expected(["a@extension"], ["x-of-project"], ("words-of-a",))


_INSTALLERS: dict[str, Callable[[Box], Expected]] = {
    "claude": _claude,
    "codex": _codex,
    "copilot": _copilot,
    "gemini": _gemini,
    "opencode": _opencode,
    "qwen": _qwen,
}
