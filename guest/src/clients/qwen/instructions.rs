//! `QWEN.md` and `AGENTS.md`, or the names in the settings, in the project, in extensions and in the client's home.

use super::{extensions, in_config, settings};
use crate::clients::formats::extension;
use crate::clients::{Location, Place, skills};

const USUAL: [&str; 2] = ["QWEN.md", "AGENTS.md"];
const OWN_NAMES: &str = "/context/fileName";

pub fn files(at: &Place) -> Vec<Location> {
    if settings::reduced_mode(at).is_some() {
        return Vec::new();
    }
    let settings = settings::read(at, &[OWN_NAMES]);
    let mut names = settings.list(OWN_NAMES);
    if names.is_empty() {
        names.extend(USUAL);
    }

    let mut files = if settings::is_trusted(at) {
        of_project(at, &names)
    } else {
        Vec::new()
    };
    let all = extensions::find(at);
    files.extend(extension::instruction_files(
        at,
        &all,
        extensions::MANIFEST,
        USUAL[0],
    ));
    files.extend(
        names
            .iter()
            .filter_map(|name| in_config(at, name))
            .map(Location::own),
    );
    files
}

/// The client climbs to one folder above the top of the repository, or above the home if there is no repository.
fn of_project(at: &Place, names: &[&str]) -> Vec<Location> {
    let (project, paths) = (at.project, at.machine.paths);
    let top = project.repository.as_deref().or(at.machine.home());
    let limit = top.and_then(|top| paths.parent(top));
    let local = project.repository.iter();
    let mut files: Vec<Location> = local
        .map(|top| Location::foreign(at.join(top, ".qwen/QWEN.local.md")))
        .collect();
    for folder in project.start.iter().flat_map(|start| paths.upwards(start)) {
        // Only a plain name is granted, because a project's settings may have chosen it.
        let plain = names.iter().filter(|name| !name.contains(['/', '\\']));
        files.extend(plain.filter_map(|name| skills::project_folder(at, folder, name)));
        if Some(folder) == limit {
            break;
        }
    }
    files
}
