//! Copilot CLI reads its own instruction files and those of other clients, from the start up to the repository's top.

use super::in_config;
use crate::clients::{Location, Place};

const IN_PROJECT: [&str; 4] = [
    ".github/copilot-instructions.md",
    "AGENTS.md",
    "CLAUDE.md",
    "GEMINI.md",
];

pub fn files(at: &Place) -> Vec<Location> {
    if at.has_flag("--no-custom-instructions") {
        return Vec::new();
    }
    let in_folder = |folder: String| IN_PROJECT.map(|name| at.join(&folder, name));
    let of_project = at.repository_folders().into_iter().flat_map(in_folder);

    let added = at
        .machine
        .var("COPILOT_CUSTOM_INSTRUCTIONS_DIRS")
        .unwrap_or_default();
    let added = added
        .split(',')
        .map(str::trim)
        .filter(|folder| !folder.is_empty());
    let added = added
        .filter_map(|folder| at.resolve(folder))
        .map(|folder| at.join(&folder, "AGENTS.md"));
    let of_user = added.chain(in_config(at, "copilot-instructions.md"));

    of_project
        .map(Location::foreign)
        .chain(of_user.map(Location::own))
        .collect()
}
