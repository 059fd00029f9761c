//! The skills that Qwen Code shows its model: one of each id. Those of a project need no trust.

use std::collections::BTreeSet;

use super::store::Store;
use super::{commands, extensions, in_config, settings};
use crate::clients::formats::config::{Config, ConfigFile, Scope};
use crate::clients::formats::skill_tree::Search;
use crate::clients::formats::{agent_plugin, skill_rules};
use crate::clients::{FoundPlugin, FoundSkill, Location, Place, skills};

const SEARCH: Search = Search {
    min_depth: 1,
    max_depth: 1,
    enters_skills: false,
    enters_hidden: true,
};
const DIRECTORIES: &str = "/skills/directories";
const DISABLED_LEVELS: &str = "/skills/disabledLevels";
const DISABLED: &str = "/skills/disabled";
/// `ENABLED` overrides this list and an extension's own choice, but not `DISABLED`.
const OFF_BY_DEFAULT: &str = "/skills/defaultDisabled";
const ENABLED: &str = "/skills/enabled";

pub fn find(at: &Place, loaded: &[&FoundPlugin]) -> Vec<FoundSkill> {
    if settings::reduced_mode(at).is_some() {
        return Vec::new();
    }
    let settings = settings::read(
        at,
        &[
            DIRECTORIES,
            DISABLED_LEVELS,
            DISABLED,
            OFF_BY_DEFAULT,
            ENABLED,
        ],
    );
    let lowercase = |pointer| -> BTreeSet<String> {
        let names = settings.union(pointer).into_iter();
        names.map(|name| name.trim().to_lowercase()).collect()
    };
    let enabled = lowercase(ENABLED);
    let disabled = &lowercase(DISABLED) | &(&lowercase(OFF_BY_DEFAULT) - &enabled);
    let disabled_levels = lowercase(DISABLED_LEVELS);

    let mut folders = Vec::new();
    if !disabled_levels.contains("project") {
        folders.extend(project_folders(at));
    }
    if !disabled_levels.contains("user") {
        folders.extend(user_folders(at, &settings));
    }
    let mut found = SEARCH.in_folders(at, &folders);
    if !disabled_levels.contains("extension") {
        let store = Store::read(at);
        found.extend(
            loaded
                .iter()
                .flat_map(|it| of_extension(at, it, &store, &enabled)),
        );
    }

    found.iter_mut().for_each(check_frontmatter);
    found.retain(|it| {
        let mut names = [&it.skill.id, &it.bare_id].into_iter();
        !names.any(|name| disabled.contains(&name.to_lowercase()))
    });
    found.extend(commands::find(at, loaded));
    skill_rules::settle_clashes(at, found)
}

/// The home is no project.
fn project_folders(at: &Place) -> Vec<Location> {
    let start = at.project.start.as_deref();
    let Some(start) = start.filter(|start| Some(*start) != at.machine.home()) else {
        return Vec::new();
    };
    let relatives = [".qwen/skills", ".agents/skills"].into_iter();
    relatives
        .filter_map(|it| skills::project_folder(at, start, it))
        .collect()
}

fn user_folders(at: &Place, settings: &Config) -> Vec<Location> {
    let usual = [in_config(at, "skills"), at.in_home(".agents/skills")]
        .into_iter()
        .flatten();
    let mut folders: Vec<Location> = usual.map(|it| skills::user_folder(at, it)).collect();
    for layer in &settings.layers {
        folders.extend(skill_rules::added_folders(at, layer, DIRECTORIES));
    }
    folders
}

fn of_extension(
    at: &Place,
    extension: &FoundPlugin,
    store: &Store,
    enabled: &BTreeSet<String>,
) -> Vec<FoundSkill> {
    let Some(root) = &extension.plugin.path else {
        return Vec::new();
    };
    let mut found = SEARCH.in_plugin(at, extension);
    if agent_plugin::is_in(at, root) {
        found.iter_mut().for_each(|it| require_folder_name(at, it));
    }

    let manifest = ConfigFile::new(Scope::Plugin, at.join(root, extensions::MANIFEST));
    let manifest = manifest
        .read_skippable(at, &["/skillStates"])
        .unwrap_or_default();
    found.retain(|it| {
        let name = it.bare_id.to_lowercase();
        let by_default = manifest["skillStates"][&name] != false;
        enabled.contains(&it.skill.id.to_lowercase())
            || store
                .skill_switch(&extension.plugin.name, &name)
                .unwrap_or(by_default)
    });
    found
}

fn check_frontmatter(found: &mut FoundSkill) {
    skill_rules::require_name(found);
    skill_rules::require_description(found);
    if !found
        .bare_id
        .chars()
        .all(|c| c.is_alphanumeric() || "_:.-".contains(c))
    {
        skill_rules::refuse(
            found,
            "is not loaded; use only letters, digits and \"_:.-\" in its name",
        );
    }
}

/// The client holds an Agent Plugin to the letter of that format.
fn require_folder_name(at: &Place, found: &mut FoundSkill) {
    let paths = at.machine.paths;
    let folder = found
        .skill
        .path
        .as_deref()
        .and_then(|path| paths.parent(path));
    if folder.is_some_and(|folder| paths.name(folder) != found.bare_id) {
        skill_rules::refuse(found, "is not loaded; give it the name of its folder");
    }
}
