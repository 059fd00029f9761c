//! Plugins that load without an install record.

use super::found::{Found, has_manifest};
use crate::data::LAYOUT;
use crate::detect::Detected;
use crate::model::Capability;
use crate::project::Project;
use crate::world::{Machine, Reach};

fn found_at(machine: &Machine, folder: &str, source: &str, reason: &str) -> Found {
    machine.grant(folder);
    Found::in_folder(machine, folder, source, reason)
}

/// The plugins directly in a folder that the user's own configuration names.
pub fn in_folder(machine: &Machine, parent: &str, source: &str, reason: &str) -> Vec<Found> {
    let folders = machine
        .children(parent, Reach::Anywhere)
        .into_iter()
        .filter(|folder| has_manifest(machine, folder));
    folders
        .map(|folder| found_at(machine, &folder, source, reason))
        .collect()
}

/// Each named folder is a plugin, or holds plugins.
pub fn inline(machine: &Machine, detected: &Detected, project: &Project) -> Vec<Found> {
    let listed = machine.var(LAYOUT.inline_variable).unwrap_or_default();
    let by_variable = machine
        .paths
        .split_list(&listed)
        .filter_map(|path| machine.paths.absolute(&machine.expand_home(path)));
    let by_flag = project
        .flag_paths(machine, detected, LAYOUT.inline_flag)
        .into_iter();
    let mut all = Vec::new();
    for (folder, origin) in by_flag
        .map(|it| (it, LAYOUT.inline_flag))
        .chain(by_variable.map(|it| (it, LAYOUT.inline_variable)))
    {
        let reason = format!("named by {origin}");
        if !machine.is_folder(&folder) {
            if !machine.denies(Capability::Fs) {
                machine.warn(format!("{origin} names {folder}, which is not a folder"));
            }
            continue;
        }
        let nested = if has_manifest(machine, &folder) {
            Vec::new()
        } else {
            in_folder(machine, &folder, "inline", &reason)
        };
        all.extend(if nested.is_empty() {
            vec![found_at(machine, &folder, "inline", &reason)]
        } else {
            nested
        });
    }
    all
}

/// `synced/name` or `synced/account/name`.
pub fn synced(machine: &Machine, plugins_folder: &str) -> Vec<Found> {
    let is_plugin = |folder: &str| {
        has_manifest(machine, folder) || machine.is_folder(&machine.paths.join(folder, "skills"))
    };
    let folders = machine
        .children(
            &machine.paths.join(plugins_folder, "synced"),
            Reach::Anywhere,
        )
        .into_iter();
    let folders = folders.flat_map(|it| {
        if is_plugin(&it) {
            vec![it]
        } else {
            machine.children(&it, Reach::Anywhere)
        }
    });
    folders
        .filter(|it| is_plugin(it))
        .map(|it| found_at(machine, &it, "synced", "synced from the account"))
        .collect()
}
