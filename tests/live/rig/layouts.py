"""Arrangements of plugins, settings and flags, each of which shows one of Claude Code's loading rules."""

import shutil
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from .box import Box
from .files import read_json, update_json, write
from .plugins import enable, install, open_market, plugin, release, skill


class Start(NamedTuple):
    """How to start the session."""

    flags: tuple[str, ...] = ()
    cwd: Path | None = None
    skills_only: bool = False
    """The client lists plugins that give the session nothing. hostsense reports those as off."""


Layout = Callable[[Box], Start]
LAYOUTS: dict[str, Layout] = {}


def _layout(arrange: Layout) -> Layout:
    LAYOUTS[arrange.__name__] = arrange
    return arrange


def _offer(box: Box, *names: str) -> None:
    for name in names:
        plugin(box.market / name)
    open_market(box, {name: {} for name in names})


def _one_of_each_kind(box: Box) -> None:
    _offer(box, "a", "b", "c")
    for name, scope in (("a", "user"), ("b", "project"), ("c", "local")):
        install(box, name, scope=scope)
    plugin(box.home / ".claude/skills/beside-skills")
    skill(box.home / ".claude/skills/x-user")
    skill(box.project / ".claude/skills/x-project")


@_layout
def enabled_here_installed_elsewhere(box: Box) -> Start:
    """Enabling a plugin in a project does not borrow another project's install."""
    _offer(box, "a", "b", "c")
    (box.home / "other").mkdir()
    install(box, "a", scope="project", cwd=box.home / "other")
    install(box, "b", scope="project")
    enable(box.project / ".claude/settings.json", a=True, b=True, c=True)
    return Start()


@_layout
def linked_worktree(box: Box) -> Start:
    """A worktree has its main checkout's installs and skills, and the main checkout's local settings win."""
    _one_of_each_kind(box)
    box.shell("git init -q; git add .claude/settings.json; git commit -qm Start; git worktree add -q ../linked")
    enable(box.home / "linked/.claude/settings.local.json", a=False, c=False)
    return Start(cwd=box.home / "linked")


@_layout
def subfolder_of_a_repository(box: Box) -> Start:
    """Local settings at the git root override the subfolder's. Skills come from every folder up to the root."""
    _offer(box, "a", "b", "c")
    install(box, "a", "b", "c")
    box.shell("git init -q")
    start = box.project / "middle/start"
    enable(box.project / ".claude/settings.local.json", a=True, b=False)
    enable(start / ".claude/settings.local.json", a=False, b=True, c=False)
    for folder in (start, start.parent, box.project, start / "below"):
        skill(folder / f".claude/skills/x-{folder.name}")
    return Start(cwd=start)


@_layout
def two_releases_installed(box: Box) -> Start:
    """The first record that applies wins, whatever its scope or version."""
    _offer(box, "a")
    install(box, "a")
    release(box, "a", "2.0.0", ["new"])
    install(box, "a", scope="project")
    return Start()


@_layout
def no_enabled_table(box: Box) -> Start:
    """An installed plugin that no settings file enables is off."""
    _offer(box, "a")
    install(box, "a")
    write(box.home / ".claude/settings.json", {})
    return Start()


@_layout
def unknown_marketplace(box: Box) -> Start:
    """A plugin whose marketplace is no longer known is not loaded."""
    _offer(box, "a")
    install(box, "a")
    write(box.home / ".claude/plugins/known_marketplaces.json", {})
    update_json(box.home / ".claude/settings.json", {"extraKnownMarketplaces": {}})
    return Start()


@_layout
def broken_installs(box: Box) -> Start:
    """A plugin is not loaded when its files are gone, its manifest is broken or its marketplace dropped it."""
    _offer(box, "whole", "gone", "broken", "dropped")
    install(box, "whole", "gone", "broken", "dropped")
    cache, clone = (box.home / ".claude/plugins" / folder / "market" for folder in ("cache", "marketplaces"))
    shutil.rmtree(cache / "gone")
    shutil.rmtree(clone / "gone")
    write(cache / "broken/1.0.0/.claude-plugin/plugin.json", "{broken")
    catalog = clone / ".claude-plugin/marketplace.json"
    update_json(catalog, {"plugins": [entry for entry in read_json(catalog)["plugins"] if entry["name"] != "dropped"]})
    return Start()


@_layout
def missing_dependency(box: Box) -> Start:
    """A plugin is not loaded without the plugins that it depends on."""
    plugin(box.market / "a", manifest={"dependencies": ["absent"]})
    plugin(box.market / "b", manifest={"dependencies": ["c"]})
    plugin(box.market / "c")
    open_market(box, {"a": {}, "b": {}, "c": {}})
    install(box, "a", "b", "c")
    return Start()


@_layout
def skill_paths(box: Box) -> Start:
    """Declared skill paths add to skills/, but replace it for a plugin at the marketplace's root."""
    plugin(box.market / "manifest", manifest={"skills": ["./extra", "./single"]})
    plugin(box.market / "entry")
    for folder in ("manifest/extra/more", "entry/extra/more", "skills/listed", "skills/unlisted"):
        skill(box.market / folder)
    skill(box.market / "manifest/single", "named")
    root = {"source": "./", "strict": False, "skills": ["./skills/listed"]}
    open_market(box, {"manifest": {}, "entry": {"skills": ["./extra"]}, "root": root})
    install(box, "manifest", "entry", "root")
    return Start()


@_layout
def skill_names(box: Box) -> Start:
    """A skill is named by its folder, under the name in its plugin's manifest. One at the root names itself."""
    plugin(box.market / "a", [], {"name": "renamed"})
    skill(box.market / "a/skills/folder", "frontmatter")
    skill(box.market / "a/skills/too/deep")
    plugin(box.market / "b", [])
    skill(box.market / "b", "at-root")
    skill(box.home / ".claude/skills/x-folder", "x-frontmatter")
    open_market(box, {"a": {}, "b": {}})
    install(box, "a", "b")
    return Start()


@_layout
def plugin_dir_flag(box: Box) -> Start:
    """--plugin-dir hides an installed plugin of the same name, and takes a folder of plugins too."""
    _offer(box, "a", "b")
    install(box, "a", "b")
    plugin(box.home / "several/a", ["inline"])
    plugin(box.home / "several/folder", manifest={"name": "c"})
    skill(box.home / "no-manifest/skills/main")
    return Start(("--plugin-dir", "../several", f"--plugin-dir={box.home}/no-manifest"))


@_layout
def plugin_dirs_variable(box: Box) -> Start:
    """CLAUDE_CODE_PLUGIN_DIRS is split like PATH. It expands ~ and ignores relative entries."""
    for name in ("a", "b", "c"):
        plugin(box.home / name)
    box.env["CLAUDE_CODE_PLUGIN_DIRS"] = f"{box.home}/a:~/b:../c"
    return Start()


@_layout
def seed_folder(box: Box) -> Start:
    """An enabled plugin loads from a seed folder, though its record points at the empty cache."""
    _offer(box, "a", "b")
    install(box, "a", "b")
    (box.home / ".claude/plugins").rename(box.home / "seed")
    enable(box.home / ".claude/settings.json", a=True)
    box.env["CLAUDE_CODE_PLUGIN_SEED_DIR"] = str(box.home / "seed")
    return Start()


@_layout
def settings_flag(box: Box) -> Start:
    """Only the last --settings counts. It overrides local settings, and can turn off any kind of plugin."""
    _one_of_each_kind(box)
    enable(box.home / "first.json", a=False)
    last = '{"enabledPlugins": {"c@market": false, "beside-skills@skills-dir": false}}'
    return Start(("--settings", "../first.json", "--settings", last))


@_layout
def settings_file_flag(box: Box) -> Start:
    """--settings takes a path from the folder where the client started."""
    _one_of_each_kind(box)
    enable(box.home / "extra.json", a=False)
    return Start(("--settings", "../extra.json"))


@_layout
def setting_sources_flag(box: Box) -> Start:
    """Leaving out a source of settings leaves out its skills too."""
    _one_of_each_kind(box)
    return Start(("--setting-sources", "project,local"))


@_layout
def bare_mode(box: Box) -> Start:
    """--bare gives the session no skills, not even those of installed plugins."""
    _one_of_each_kind(box)
    return Start(("--bare",), skills_only=True)


@_layout
def safe_mode(box: Box) -> Start:
    """--safe-mode gives the session no skills."""
    _one_of_each_kind(box)
    return Start(("--safe-mode",), skills_only=True)


@_layout
def added_folder(box: Box) -> Start:
    """--add-dir brings that folder's skills."""
    skill(box.home / "added/.claude/skills/x-added")
    return Start(("--add-dir", "../added"))
