//! Gathers plugins from every source, then applies the rules that concern them together.

use std::collections::{BTreeMap, BTreeSet};

use super::manifest::Candidate;
use super::settings::Switches;
use super::{cowork, in_config, installed, mode, skills, unregistered};
use crate::clients::plugin::NotLoaded;
use crate::clients::{FoundPlugin, Place};

pub fn find(at: &Place) -> Vec<FoundPlugin> {
    let switches = Switches::read(at);
    let folder = at
        .path_in("CLAUDE_CODE_PLUGIN_CACHE_DIR")
        .or_else(|| in_config(at, "plugins"));
    if let Some(folder) = &folder {
        at.machine.grant(folder);
    }

    let mut all = without_records(at, folder.as_deref());
    for Candidate { found, .. } in &mut all {
        if let Err(why) = switches.allow(&found.plugin.id) {
            found.refuse(why);
        }
    }
    if let Some(folder) = &folder {
        all.extend(installed::find(at, &switches, folder));
    }
    let mut seen = BTreeSet::new();
    all.retain(|it| seen.insert(it.found.plugin.id.clone()));

    refuse_in_reduced_mode(at, &mut all);
    refuse_shadowed(&mut all);
    refuse_unsatisfied(&mut all);
    all.into_iter().map(|it| it.found).collect()
}

fn without_records(at: &Place, plugins_folder: Option<&str>) -> Vec<Candidate> {
    let machine = at.machine;
    let mut all = unregistered::inline(at);
    if let Some(mount) = cowork::plugins_folder(at) {
        all.extend(unregistered::in_folder(
            machine,
            &mount,
            "mount",
            "mounted for this session",
        ));
    }
    if let Some(folder) = plugins_folder {
        all.extend(unregistered::synced(machine, folder));
    }
    if let Some(folder) = skills::user_folder(at).filter(|_| !mode::is_reduced(at)) {
        all.extend(unregistered::in_folder(
            machine,
            &folder,
            "skills-dir",
            "in the user's skills folder",
        ));
    }
    all
}

fn is_inline(candidate: &Candidate) -> bool {
    candidate.found.plugin.scope.as_deref() == Some(unregistered::INLINE)
}

fn refuse_in_reduced_mode(at: &Place, all: &mut [Candidate]) {
    let bare = || mode::bare(at).filter(|_| !all.iter().any(is_inline));
    if let Some(cause) = mode::safe(at).or_else(bare) {
        for it in all {
            it.found
                .refuse(NotLoaded::disabled(format!("{cause} turns plugins off")));
        }
    }
}

/// A plugin named on the command line replaces any other of its name.
fn refuse_shadowed(all: &mut [Candidate]) {
    let inline = all
        .iter()
        .filter(|it| is_inline(it) && it.found.is_loaded());
    let names: BTreeSet<String> = inline.map(|it| it.found.plugin.name.clone()).collect();
    for Candidate { found, .. } in all.iter_mut().filter(|it| !is_inline(it)) {
        if names.contains(&found.plugin.name) {
            found.refuse(NotLoaded::disabled(format!(
                "replaced by {}@inline",
                found.plugin.name
            )));
        }
    }
}

/// A plugin falls with the last loaded plugin of a name that it depends on, and takes its own dependents with it.
fn refuse_unsatisfied(all: &mut [Candidate]) {
    let mut providers: BTreeMap<String, usize> = BTreeMap::new();
    let mut dependents: BTreeMap<String, Vec<(usize, String)>> = BTreeMap::new();
    for (index, candidate) in all
        .iter()
        .enumerate()
        .filter(|(_, it)| it.found.is_loaded())
    {
        for name in names_of(&candidate.found) {
            *providers.entry(name).or_default() += 1;
        }
        for wanted in &candidate.dependencies {
            dependents
                .entry(before_marketplace(wanted).into())
                .or_default()
                .push((index, wanted.clone()));
        }
    }

    let mut missing: Vec<String> = dependents
        .keys()
        .filter(|name| !providers.contains_key(*name))
        .rev()
        .cloned()
        .collect();
    while let Some(name) = missing.pop() {
        for (index, wanted) in dependents.remove(&name).unwrap_or_default() {
            let found = &mut all[index].found;
            if !found.is_loaded() {
                continue;
            }
            found.refuse(NotLoaded::not_installed(format!(
                "it depends on {wanted}, which is not loaded"
            )));
            for name in names_of(found) {
                let left = providers.entry(name.clone()).or_default();
                *left -= 1;
                if *left == 0 {
                    missing.push(name);
                }
            }
        }
    }
}

/// A manifest may name a plugin otherwise than its marketplace does. Others can depend on either name.
fn names_of(found: &FoundPlugin) -> [String; 2] {
    [
        found.plugin.name.clone(),
        before_marketplace(&found.plugin.id).into(),
    ]
}

fn before_marketplace(id: &str) -> &str {
    id.split_once('@').map_or(id, |(name, _)| name)
}
