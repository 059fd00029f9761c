//! Lets the session's own list of skills outrank the disk.

use std::collections::BTreeSet;

use super::found::Found;
use super::skills::{self, FoundSkill};
use crate::model::PluginState;
use crate::world::Machine;

/// `loose` are the skills on disk that belong to no plugin. Gives the session's skills, and corrects each plugin's state.
pub fn reconcile(
    machine: &Machine,
    listed: &[String],
    plugins: &mut Vec<Found>,
    loose: Vec<FoundSkill>,
) -> Vec<FoundSkill> {
    let is_listed = |id: &str| {
        listed
            .binary_search_by(|name| name.as_str().cmp(id))
            .is_ok()
    };
    let mut skills: Vec<FoundSkill> = loose
        .into_iter()
        .filter(|it| is_listed(&it.skill.id) || it.unlisted)
        .collect();
    let loose_ids: BTreeSet<String> = skills.iter().map(|it| it.skill.id.clone()).collect();
    let mut explained = loose_ids.clone();

    let loaded_names: Vec<String> = plugins
        .iter()
        .filter(|it| it.is_loaded())
        .map(|it| it.plugin.name.clone())
        .collect();
    let mut revived = Vec::new();
    for found in plugins.iter_mut() {
        let (name, was_loaded) = (found.plugin.name.clone(), found.is_loaded());
        let prefix = format!("{name}:");
        let is_named = listed.iter().any(|id| id.starts_with(&prefix));
        if !was_loaded && (!is_named || loaded_names.contains(&name) || revived.contains(&name)) {
            continue;
        }
        let own = skills::of_plugin(machine, found);
        // Some clients list a plugin's skills by their bare names.
        let name_in_list = |it: &FoundSkill| {
            [&it.skill.id, it.bare_id()]
                .into_iter()
                .find(|id| is_listed(id) && !loose_ids.contains(*id))
                .map(String::from)
        };
        if is_named || own.iter().any(|it| name_in_list(it).is_some()) {
            if !was_loaded {
                (found.plugin.state, found.plugin.reason) =
                    (PluginState::Loaded, "the session lists its skills".into());
                revived.push(name);
            }
        } else if own.iter().any(|it| !it.unlisted && it.fault.is_none()) {
            found.refuse(
                PluginState::Disabled,
                "the session lists none of its skills; a restart may load it".into(),
            );
            continue;
        }
        for skill in own {
            let name = name_in_list(&skill);
            if name.is_some() || skill.unlisted || skill.fault.is_some() {
                explained.extend(name);
                skills.push(skill);
            }
        }
    }

    for skill in listed
        .iter()
        .filter(|id| !explained.contains(*id))
        .map(|id| FoundSkill::named(id))
    {
        if let Some(name) = &skill.plugin
            && !plugins
                .iter()
                .any(|it| it.is_loaded() && it.plugin.name == *name)
        {
            plugins.push(Found::new(
                &format!("{name}@session"),
                Some("session"),
                PluginState::Loaded,
                "the session lists its skills".into(),
            ));
        }
        skills.push(skill);
    }
    skills
}
