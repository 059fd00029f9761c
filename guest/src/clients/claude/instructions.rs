//! The files from which Claude Code takes its instructions.

use super::in_config;
use crate::clients::{Location, Place, skills};

/// Its own files come first. It reads `AGENTS.md` when it has none of those, and people also link or import it.
const NAMES: [&str; 4] = [
    "CLAUDE.local.md",
    "CLAUDE.md",
    ".claude/CLAUDE.md",
    "AGENTS.md",
];
/// Read only where one of those links to it or imports it.
const OF_GEMINI: &str = "GEMINI.md";

/// The nearest first. The client climbs past the top of the repository, to the root.
pub fn files(at: &Place) -> Vec<Location> {
    let of_user = in_config(at, "CLAUDE.md");
    let mut files = Vec::new();
    for folder in &at.project.search {
        let names = NAMES.into_iter().chain([OF_GEMINI]);
        files.extend(names.map(|name| Location::foreign(at.join(folder, name))));
    }
    let climbed = at.project.start.iter();
    let above = climbed
        .flat_map(|start| at.machine.paths.upwards(start))
        .filter(|folder| !at.project.search.iter().any(|it| it == folder));
    for folder in above {
        let found = NAMES.map(|name| skills::project_folder(at, folder, name));
        let found = found.into_iter().flatten();
        files.extend(found.filter(|file| Some(&file.path) != of_user.as_ref()));
    }
    files.extend(of_user.map(Location::own));
    files
}
