//! A plugin loads only if those that it depends on do.

use std::collections::BTreeMap;

use super::manifest::Candidate;
use crate::clients::plugin::NotLoaded;
use crate::model::{Plugin, PluginState};

/// The sources that are no marketplace.
const UNREGISTERED: [&str; 4] = ["inline", "skills-dir", "synced", "mount"];

/// One dependency of one plugin.
struct Link {
    dependent: usize,
    wanted: String,
    /// The plugins that would meet it.
    providers: Vec<usize>,
}

/// A refusal passes along the links, so that a long chain costs no more than its length.
pub fn refuse_unsatisfied(all: &mut [Candidate]) {
    let links = links(all);
    let mut links_to: Vec<Vec<&Link>> = vec![Vec::new(); all.len()];
    for link in &links {
        for &provider in &link.providers {
            links_to[provider].push(link);
        }
    }

    let mut pending: Vec<&Link> = links.iter().rev().collect();
    while let Some(link) = pending.pop() {
        let has = |state| {
            link.providers
                .iter()
                .any(|&it| all[it].found.plugin.state == state)
        };
        if has(PluginState::Loaded) || !all[link.dependent].found.is_loaded() {
            continue;
        }
        let why = match has(PluginState::Unknown) {
            true => NotLoaded::unknown(format!("it depends on {}, which may not be", link.wanted)),
            false => NotLoaded::not_installed(format!(
                "it depends on {}, which is not loaded",
                link.wanted
            )),
        };
        all[link.dependent].found.refuse(why);
        pending.extend(&links_to[link.dependent]);
    }
}

fn links(all: &[Candidate]) -> Vec<Link> {
    let mut by_name: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for (index, candidate) in all.iter().enumerate() {
        let (name, _) = split(&candidate.found.plugin.id);
        by_name.entry(name).or_default().push(index);
    }
    let mut links = Vec::new();
    for (dependent, candidate) in all.iter().enumerate() {
        for wanted in &candidate.dependencies {
            // A bare name means a plugin of the dependent's own marketplace.
            let (name, marketplace) = split(wanted);
            let marketplace = marketplace.or(marketplace_of(&candidate.found.plugin));
            let fits = |index: &usize| {
                let own = marketplace_of(&all[*index].found.plugin);
                own.zip(marketplace)
                    .is_none_or(|(own, wanted)| own == wanted)
            };
            let named = by_name.get(name).into_iter().flatten().copied();
            links.push(Link {
                dependent,
                wanted: wanted.clone(),
                providers: named.filter(fits).collect(),
            });
        }
    }
    links
}

/// The name and the marketplace in `name@marketplace`, which a version range may follow.
fn split(id: &str) -> (&str, Option<&str>) {
    let mut parts = id.split('@');
    let name = parts.next().unwrap_or_default();
    (
        name,
        parts
            .next()
            .filter(|it| it.starts_with(char::is_alphanumeric)),
    )
}

fn marketplace_of(plugin: &Plugin) -> Option<&str> {
    split(&plugin.id).1.filter(|it| !UNREGISTERED.contains(it))
}
