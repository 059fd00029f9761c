//! The skills that Copilot CLI shows its model: the first of each name, and then commands whose names are still free.

use std::collections::{BTreeMap, BTreeSet};

use super::manifest::Manifest;
use super::{HOME_VARIABLE, in_config, settings};
use crate::clients::formats::config::{Config, Scope};
use crate::clients::formats::skill_rules;
use crate::clients::formats::skill_tree::Search;
use crate::clients::skills::{self, Naming, Reader};
use crate::clients::{FoundPlugin, FoundSkill, Location, Place};

const SEARCH: Search = Search {
    enters_skills: false,
    ..Search::EVERYWHERE
};
const DIRECTORIES: &str = "/skillDirectories";
const DISABLED: &str = "/disabledSkills";

pub fn find(at: &Place, loaded: &[&FoundPlugin]) -> Vec<FoundSkill> {
    let settings = settings::of_user(at, &[DIRECTORIES, DISABLED]);
    let mut found = in_folders(at, project_folders(at));
    found.extend(of_user(at, loaded));
    found.extend(of_plugins(at, loaded, &found));

    // A name stays taken even where the plugins that share it are shown with their prefixes.
    let usable = found.iter().filter(|it| it.fault.is_none());
    let taken: BTreeSet<String> = usable.map(|it| it.bare_id.clone()).collect();
    let mut weaker = in_folders(at, added_folders(at, &settings));
    weaker.extend(commands(at, loaded));
    found.extend(weaker.into_iter().filter(|it| !taken.contains(&it.bare_id)));

    let disabled: BTreeSet<&str> = settings.list(DISABLED).into_iter().collect();
    found.retain(|it| {
        !disabled.contains(it.skill.id.as_str()) && !disabled.contains(it.bare_id.as_str())
    });
    skill_rules::settle_clashes(at, found)
}

/// The strongest first. A project's skills need no trust.
fn project_folders(at: &Place) -> Vec<Location> {
    let mut folders = in_project(at, ".github/skills");
    folders.extend(in_project(at, ".agents/skills"));
    let added = at.flag_paths("--add-dir");
    folders.extend(
        added
            .iter()
            .filter_map(|base| skills::project_folder(at, base, ".github/skills")),
    );
    folders.extend(in_project(at, ".claude/skills"));
    folders
}

/// A plugin that the command line names takes its skills' names from the user's own.
fn of_user(at: &Place, loaded: &[&FoundPlugin]) -> Vec<FoundSkill> {
    let is_moved = at.machine.var(HOME_VARIABLE).is_some();
    let shared = at.in_home(".agents/skills").filter(|_| !is_moved);
    let folders = in_config(at, "skills").into_iter().chain(shared);
    let mut found = in_folders(at, folders.map(|it| skills::user_folder(at, it)).collect());

    let inline = loaded
        .iter()
        .filter(|it| it.plugin.scope.as_deref() == Some(Scope::Inline.id()));
    let of_inline = inline.flat_map(|it| of_plugin(at, it));
    let taken: BTreeSet<String> = of_inline.map(|it| it.bare_id).collect();
    found.retain(|it| !taken.contains(&it.bare_id));
    found
}

/// The nearest first. Outside a repository the client climbs to the home, but it never reads the home's `.claude`.
fn in_project(at: &Place, relative: &str) -> Vec<Location> {
    let paths = at.machine.paths;
    let mut bases = at.project_folders();
    if let (Some(home), Some(start), None) =
        (at.machine.home(), &at.project.start, &at.project.repository)
        && paths.within(start, home)
    {
        bases.push(home.into());
    }
    let is_in_claude = relative.starts_with(".claude");
    let folder = |base: &String| match at.machine.home() {
        Some(home) if home == base && is_in_claude => None,
        Some(home) if home == base => Some(skills::user_folder(at, at.join(home, relative))),
        _ => skills::project_folder(at, base, relative),
    };
    bases.iter().filter_map(folder).collect()
}

/// The client does not expand `~` in these.
fn added_folders(at: &Place, settings: &Config) -> Vec<Location> {
    let by_variable = at.machine.var("COPILOT_SKILLS_DIRS").unwrap_or_default();
    let listed = settings
        .list(DIRECTORIES)
        .into_iter()
        .chain(by_variable.split(',').map(str::trim));
    let paths = listed.filter(|path| !path.is_empty() && !path.starts_with('~'));
    let folders = paths.filter_map(|path| at.resolve(path));
    folders
        .map(|folder| skills::user_folder(at, folder))
        .collect()
}

fn in_folders(at: &Place, folders: Vec<Location>) -> Vec<FoundSkill> {
    let found = SEARCH.in_folders(at, &folders);
    found.into_iter().map(checked).collect()
}

/// A name that one of the `stronger` skills has is lost. One that two plugins share gets each plugin's prefix.
fn of_plugins(at: &Place, loaded: &[&FoundPlugin], stronger: &[FoundSkill]) -> Vec<FoundSkill> {
    let is_loaded = |it: &&FoundSkill| it.fault.is_none();
    let taken: BTreeSet<&String> = stronger
        .iter()
        .filter(is_loaded)
        .map(|it| &it.skill.id)
        .collect();
    let mut found: Vec<FoundSkill> = loaded
        .iter()
        .flat_map(|it| of_plugin(at, it))
        .map(checked)
        .collect();
    found.retain(|it| !taken.contains(&it.bare_id));

    let mut owners: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for skill in found.iter().filter(is_loaded) {
        owners
            .entry(skill.bare_id.clone())
            .or_default()
            .extend(skill.plugin.clone());
    }
    for skill in &mut found {
        let is_shared = owners
            .get(&skill.bare_id)
            .is_some_and(|owners| owners.len() > 1);
        if let Some(plugin) = skill.plugin.as_ref().filter(|_| is_shared) {
            skill.skill.id = format!("{plugin}:{}", skill.bare_id);
        }
    }
    found
}

fn of_plugin(at: &Place, plugin: &FoundPlugin) -> Vec<FoundSkill> {
    let mut found = SEARCH.in_plugin(at, plugin);
    // A plugin with no other skills may be one itself.
    if let Some(root) = plugin.plugin.path.as_ref().filter(|_| found.is_empty()) {
        found.extend(Reader::of_plugin(at.machine, plugin, Naming::Frontmatter).skill(root));
    }
    found
}

fn checked(mut found: FoundSkill) -> FoundSkill {
    let name = found.bare_id.replace(' ', "-");
    if !name
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || "_:.-".contains(c))
    {
        skill_rules::refuse(
            &mut found,
            "is not loaded; use only ASCII letters, digits and \"_:.-\" in its name",
        );
    }
    // The client makes up a name or a description, but needs frontmatter.
    if found.head.description.is_none() {
        skill_rules::require_name(&mut found);
    }
    skill_rules::rename(&mut found, name);
    found
}

/// The project's commands for Claude Code, then those of plugins.
fn commands(at: &Place, loaded: &[&FoundPlugin]) -> Vec<FoundSkill> {
    let mut found = Vec::new();
    for folder in in_project(at, ".claude/commands") {
        let reader = Reader::loose(at.machine, folder.reach, Naming::Frontmatter);
        found.extend(commands_in(reader, &folder.path));
    }
    for plugin in loaded {
        let Some(root) = &plugin.plugin.path else {
            continue;
        };
        let reader = Reader::of_plugin(at.machine, plugin, Naming::Frontmatter);
        let listed = Manifest::read(at, root).paths("commands");
        let paths: BTreeSet<String> = listed.iter().map(|it| at.join(root, it)).collect();
        found.extend(paths.iter().flat_map(|path| commands_in(reader, path)));
    }
    found
}

/// `path` is a command or a folder of them. Folders inside it are not read, and the frontmatter's name counts.
fn commands_in(reader: Reader, path: &str) -> Vec<FoundSkill> {
    let command = |file: &String| {
        let stem = reader.machine.paths.name(file).strip_suffix(".md")?;
        let mut found = reader.command(file, stem)?;
        let id = found.skill.name.clone();
        skill_rules::rename(&mut found, id);
        Some(found)
    };
    let files = if path.ends_with(".md") {
        vec![path.into()]
    } else {
        reader.machine.children(path, reader.reach)
    };
    files.iter().filter_map(command).collect()
}
