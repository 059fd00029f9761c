//! Copilot CLI reads its own instruction files and those of other clients, from the start up to the repository's top.

use super::in_config;
use crate::clients::formats::imports::{self, Imports};
use crate::clients::formats::rule_files::RuleFiles;
use crate::clients::{Location, Place};

const IN_PROJECT: [&str; 3] = [".github/copilot-instructions.md", "AGENTS.md", "CLAUDE.md"];
/// Its imports are not followed.
const OF_GEMINI: &str = "GEMINI.md";

const OWN_RULES: RuleFiles = RuleFiles {
    ending: ".instructions.md",
    paths_keys: &["applyTo", "paths"],
    everywhere: &["**", "**/*"],
    reads_hidden: false,
};
const CLAUDE_RULES: RuleFiles = RuleFiles {
    ending: ".md",
    ..OWN_RULES
};
const IMPORTS: Imports = Imports {
    max_depth: 8,
    path_in: imported_path,
    may_reach: imports::stays_near,
};

pub fn files(at: &Place) -> Vec<Location> {
    if at.has_flag("--no-custom-instructions") {
        return Vec::new();
    }
    let folders = at.repository_folders();
    let mut files = Vec::new();
    for (index, folder) in folders.iter().enumerate() {
        let below = |name| Location::foreign(at.join(folder, name));
        files.extend(IMPORTS.follow(at, &IN_PROJECT.map(below)));
        files.push(below(OF_GEMINI));
        let is_start_or_top = index == 0 || index == folders.len() - 1;
        if is_start_or_top {
            files.extend(OWN_RULES.below(at, &below(".github/instructions")));
            files.extend(CLAUDE_RULES.below(at, &below(".claude/rules")));
        }
    }
    files.extend(IMPORTS.follow(at, &of_user(at)));
    if let Some(folder) = in_config(at, "instructions") {
        files.extend(OWN_RULES.below(at, &Location::own(folder)));
    }
    files
}

fn of_user(at: &Place) -> Vec<Location> {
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
    let files = added.chain(in_config(at, "copilot-instructions.md"));
    files.map(Location::own).collect()
}

/// Only a relative path whose name has an ending.
fn imported_path(word: &str) -> Option<String> {
    let path = imports::unpunctuated(word.trim_start_matches('(').strip_prefix('@')?);
    let has_ending = path.rsplit('/').next()?.contains('.');
    (has_ending && !path.starts_with(['/', '~'])).then(|| path.into())
}
