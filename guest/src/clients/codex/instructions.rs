//! One file of instructions in each folder from the start up to the top of the repository, and one in Codex's home.

use super::Codex;
use super::config::{self, Trust};
use crate::clients::{Client, Location, Place};
use crate::world::Reach;

const OVERRIDE: &str = "AGENTS.override.md";
const USUAL: &str = "AGENTS.md";
const FALLBACKS: &str = "/project_doc_fallback_filenames";

pub fn files(at: &Place) -> Vec<Location> {
    let mut files = of_project(at);
    files.extend(of_user(at).map(Location::own));
    files
}

fn of_project(at: &Place) -> Vec<Location> {
    let folders = at.repository_folders();
    if folders
        .first()
        .is_some_and(|start| config::trust(at, start) == Trust::Refused)
    {
        return Vec::new();
    }
    let config = config::read(at, &[FALLBACKS]);
    let names = [vec![OVERRIDE, USUAL], config.list(FALLBACKS)].concat();
    let first_in = |folder: &String| {
        let mut paths = names.iter().map(|name| at.join(folder, name));
        paths.find(|path| at.machine.exists(path))
    };
    folders
        .iter()
        .filter_map(first_in)
        .map(Location::foreign)
        .collect()
}

/// Here, unlike in a project, an empty override replaces nothing.
fn of_user(at: &Place) -> Option<String> {
    let home = Codex.home(at)?;
    let overriding = at.join(&home, OVERRIDE);
    let head = at
        .machine
        .peek_text(&overriding, Reach::Anywhere, Some(4096));
    match head {
        Ok(head) if !head.text.trim().is_empty() => {
            at.machine
                .note(|recording| recording.excerpt(&head.real, "(text)".into()));
            Some(overriding)
        }
        _ => Some(at.join(&home, USUAL)),
    }
}
