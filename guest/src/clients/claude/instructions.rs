//! The files from which Claude Code takes its instructions.

use super::settings::{self, Source};
use super::{FOLDER, in_config, mode, state};
use crate::clients::formats::imports::{self, Imports};
use crate::clients::formats::rule_files::RuleFiles;
use crate::clients::{Location, Place, skills};
use crate::world::Reach;

const LOCAL: &str = "CLAUDE.local.md";
const USUAL: &str = "CLAUDE.md";
/// Its own files come first. The client reads `AGENTS.md` only when it has none of those, but released profiles may
/// rely on it being read beside them.
const NAMES: [&str; 4] = [LOCAL, USUAL, ".claude/CLAUDE.md", "AGENTS.md"];
/// The client does not read it. Released profiles may rely on it, and so do agents whose own files are not known.
const OF_GEMINI: &str = "GEMINI.md";
const PROJECT_RULES: &str = ".claude/rules";
const APPROVED: &str = "hasClaudeMdExternalIncludesApproved";

const RULES: RuleFiles = RuleFiles {
    ending: ".md",
    paths_keys: &["paths"],
    everywhere: &["**"],
    reads_hidden: true,
};
const IMPORTS: Imports = Imports {
    max_depth: 4,
    path_in: imported_path,
    may_reach,
};

/// The nearest first.
pub fn files(at: &Place) -> Vec<Location> {
    if mode::is_reduced(at) {
        return Vec::new();
    }
    let mut files = Vec::new();
    for folder in &at.project.search {
        let find = |name: &str| Some(Location::foreign(at.join(folder, name)));
        files.extend(of_folder(at, NAMES.into_iter().chain([OF_GEMINI]), find));
    }
    files.extend(above_project(at));
    if let Some(config) = config_folder(at) {
        files.push(Location::own(at.join(&config, USUAL)));
        files.extend(RULES.below(at, &Location::own(at.join(&config, "rules"))));
    }
    let managed = |name| Location::own(at.join(settings::managed_folder(at.machine), name));
    files.push(managed(USUAL));
    files.extend(RULES.below(at, &managed(PROJECT_RULES)));
    IMPORTS.follow(at, &files)
}

fn config_folder(at: &Place) -> Option<String> {
    in_config(at, "").filter(|_| Source::User.is_used(at))
}

/// The files and the rules of one folder of the project.
fn of_folder<'a>(
    at: &Place,
    names: impl IntoIterator<Item = &'a str>,
    find: impl Fn(&str) -> Option<Location>,
) -> Vec<Location> {
    let find = |name: &str| {
        let source = if name == LOCAL {
            Source::Local
        } else {
            Source::Project
        };
        source.is_used(at).then(|| find(name))?
    };
    let mut files: Vec<Location> = names.into_iter().filter_map(find).collect();
    if let Some(rules) = find(PROJECT_RULES) {
        files.extend(RULES.below(at, &rules));
    }
    files
}

/// The client climbs past the top of the repository, to the root.
fn above_project(at: &Place) -> Vec<Location> {
    let config = config_folder(at);
    let climbed = at.project.start.iter();
    let above = climbed
        .flat_map(|start| at.machine.paths.upwards(start))
        .filter(|folder| !at.project.search.iter().any(|it| it == folder));
    let in_folder = |folder| {
        // The user's own files come later, and their links may lead further.
        let has_config = Some(at.join(folder, FOLDER)) == config;
        of_folder(at, NAMES, |name| {
            let is_of_user = has_config && name.starts_with(FOLDER);
            (!is_of_user).then(|| skills::project_folder(at, folder, name))?
        })
    };
    above.flat_map(in_folder).collect()
}

/// A project's import from outside the start folder needs the user's approval.
fn may_reach(at: &Place, origin: &Location, path: &str) -> bool {
    let mut start = at.project.start.iter();
    origin.reach == Reach::Anywhere
        || start.any(|start| at.machine.paths.within(path, start))
        || state::read(at, &[], &[&format!("/{APPROVED}")]).of_project[APPROVED] == true
}

fn imported_path(word: &str) -> Option<String> {
    let path = word.trim_start_matches('*').strip_prefix('@')?;
    let path = path.split(['#', '*']).next()?;
    Some(imports::unpunctuated(path).replace("\\ ", " "))
}
