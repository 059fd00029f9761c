"""Layouts for OpenCode."""

import shutil
from pathlib import Path

from ..files import update_json, write
from ..transcript import Json
from .scene import Scene

_SKILL_FOLDERS = (".opencode/skills", ".opencode/skill", ".claude/skills", ".agents/skills")
_SWITCHES = ("OPENCODE_DISABLE_CLAUDE_CODE_SKILLS", "OPENCODE_DISABLE_CLAUDE_CODE", "OPENCODE_DISABLE_EXTERNAL_SKILLS")


def arrange(scene: Scene) -> None:
    config = _config_folder(scene)
    scene.scatter_skills([config], ["skills", "skill"], 0.4)
    scene.scatter_skills([scene.home, *scene.levels], _SKILL_FOLDERS, 0.25)
    if scene.maybe(0.1):
        scene.skills(scene.home / "added/skills")
        scene.box.env["OPENCODE_CONFIG_DIR"] = str(scene.home / "added")
    scene.box.env |= dict.fromkeys(scene.some(_SWITCHES, 0.06), "1")

    update_json(config / "opencode.json", _settings(scene))
    for folder in scene.some(scene.levels, 0.4):
        write(folder / scene.pick("opencode.json", "opencode.jsonc", ".opencode/opencode.json"), _settings(scene))
    scene.scatter_instructions([config, scene.home / ".claude", *scene.levels], ["AGENTS.md", "CLAUDE.md"])


def _config_folder(scene: Scene) -> Path:
    usual = scene.home / ".config/opencode"
    if not scene.maybe(0.25):
        return usual
    moved = scene.home / "moved/opencode"
    shutil.copytree(usual, moved)
    scene.skills(usual / "skills")
    scene.box.env["XDG_CONFIG_HOME"] = str(moved.parent)
    return moved


def _settings(scene: Scene) -> Json:
    settings: Json = {"mcp": {}}
    for name, server in scene.servers().items():
        command = [server["command"], *server["args"]]
        settings["mcp"][name] = {"type": "local", "command": command, **scene.switches(["enabled"], 0.4)}
    if scene.maybe(0.25):
        base, prefix = scene.pick((scene.home, "~/"), (scene.home, f"{scene.home}/"), (scene.start, ""))
        name = scene.pick("library", "shelf")
        scene.skills(base / name)
        settings["skills"] = {"paths": [prefix + name]}
    if scene.maybe(0.4):
        patterns = scene.some(["*", "x-own*", "x-own?", *scene.skill_files], 0.2)
        scene.chance.shuffle(patterns)
        settings["permission"] = {"skill": {pattern: scene.pick("allow", "ask", "deny") for pattern in patterns}}
    return settings
