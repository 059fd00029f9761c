"""Layouts for Qwen Code."""

from ..files import update_json, write
from ..transcript import Json
from . import extensions
from .scene import Scene


def arrange(scene: Scene) -> None:
    home = scene.movable(".qwen", "QWEN_HOME")
    scene.scatter_skills([home], ["skills"], 0.6)
    scene.scatter_skills([scene.home], [".agents/skills"], 0.6)
    scene.scatter_skills(scene.levels, [".qwen/skills", ".agents/skills", ".claude/skills"], 0.4)
    extensions.install(scene, home / "extensions", "qwen")

    user = _settings(scene)
    if scene.maybe(0.3):
        user["security"] = {"auth": {"selectedType": "openai"}, "folderTrust": {"enabled": True}}
    update_json(home / "settings.json", user)
    for folder in scene.some(scene.levels, 0.4):
        write(folder / ".qwen/settings.json", _settings(scene))
    rules = {str(folder): scene.pick("TRUST_FOLDER", "DO_NOT_TRUST") for folder in scene.some(scene.levels)}
    write(home / "trustedFolders.json", rules)
    for folder in scene.some(scene.levels, 0.15):
        write(folder / ".mcp.json", {"mcpServers": scene.servers(0.5)})
    scene.scatter_instructions([home, *scene.levels], ["QWEN.md", "AGENTS.md", "GEMINI.md"], 0.2)
    scene.scatter_rules([home, *(folder / ".qwen" for folder in scene.levels)], ["rules"])


def _settings(scene: Scene) -> Json:
    skills: Json = {}
    if scene.maybe(0.15):
        scene.skills(library := scene.home / scene.pick("library", "shelf"))
        skills["directories"] = [scene.pick(str(library), f"~/{library.name}")]
    if scene.maybe(0.4):
        names = scene.some(scene.skill_files, 0.25)
        skills["disabled"] = [scene.pick(name, name, name.upper(), f"alpha:{name}") for name in names]
    return {"skills": skills, **extensions.server_settings(scene)}
