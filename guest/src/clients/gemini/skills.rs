//! The skills that Gemini CLI shows its model: one of each name, with no extension's prefix.

use std::collections::BTreeSet;

use super::settings;
use crate::clients::formats::skill_rules;
use crate::clients::formats::trusted_folders::Trust;
use crate::clients::skills::{self, Naming, Reader};
use crate::clients::{FoundPlugin, FoundSkill, Location, Place};

const ENABLED: &str = "/skills/enabled";
const DISABLED: &str = "/skills/disabled";
/// In the project and in the home, the stronger first.
const FOLDERS: [&str; 2] = [".agents/skills", ".gemini/skills"];
/// The client shows each of these as a hyphen.
const RESERVED: [char; 9] = [':', '\\', '/', '<', '>', '*', '?', '"', '|'];

pub fn find(at: &Place, loaded: &[&FoundPlugin]) -> Vec<FoundSkill> {
    let settings = settings::read(at, &[ENABLED, DISABLED]);
    if settings.is_off(ENABLED) {
        return Vec::new();
    }
    let mut found = Vec::new();
    for folder in folders(at) {
        let reader = Reader::loose(at.machine, folder.reach, Naming::Frontmatter);
        found.extend(in_folder(reader, &folder.path));
    }
    // Of two extensions, the later one wins.
    for extension in loaded.iter().rev() {
        let reader = Reader::of_plugin(at.machine, extension, Naming::Frontmatter);
        let folder = extension
            .plugin
            .path
            .iter()
            .map(|root| at.join(root, "skills"));
        found.extend(folder.flat_map(|folder| in_folder(reader, &folder)));
    }

    let disabled: BTreeSet<String> = settings
        .union(DISABLED)
        .into_iter()
        .map(str::to_lowercase)
        .collect();
    found.retain(|it| !disabled.contains(&it.skill.id.to_lowercase()));
    skill_rules::settle_clashes(at, found)
}

/// The strongest first.
fn folders(at: &Place) -> Vec<Location> {
    let mut folders = Vec::new();
    if let Some(start) = &at.project.start {
        folders.extend(
            FOLDERS
                .iter()
                .filter_map(|it| skills::project_folder(at, start, it)),
        );
    }
    if !folders.is_empty() && settings::trust(at) != Trust::Given {
        folders.clear();
    }
    if let Some(home) = super::user_home(at) {
        folders.extend(FOLDERS.map(|it| skills::user_folder(at, at.join(&home, it))));
    }
    folders
}

/// The folder may be a skill itself. Otherwise the client looks one level down, and no further.
fn in_folder(reader: Reader, folder: &str) -> Vec<FoundSkill> {
    let mut found = reader.children(folder);
    found.extend(reader.file(&reader.machine.paths.join(folder, "SKILL.md"), "skills"));
    for skill in &mut found {
        skill_rules::require_name(skill);
        skill_rules::require_description(skill);
        skill_rules::rename(skill, skill.bare_id.replace(RESERVED, "-"));
    }
    found
}
