//! What a session loads: the client's answer from the disk, corrected by the session's own list.

use super::listed::SessionList;
use super::{Client, FoundPlugin, FoundSkill, Place, claude};
use crate::model::{Capability, Inventory, Need, Plugin, PluginState, SCHEMA};
use crate::world::Machine;

pub struct Catalog {
    pub plugins: Vec<Plugin>,
    /// Sorted by id. Those with a `fault` are not loaded.
    pub skills: Vec<FoundSkill>,
    /// What it would take to know what is loaded.
    pub needs: Option<Need>,
}

impl Catalog {
    pub fn scan(client: &dyn Client, at: &Place) -> Self {
        let listed = at.machine.listed_skills();
        let list = listed.as_deref().map(SessionList::new);

        let mut plugins = client.plugins(at).unwrap_or_default();
        if let Some(list) = &list {
            list.revive(&mut plugins);
        }
        let loaded: Vec<&FoundPlugin> = plugins.iter().filter(|it| it.is_loaded()).collect();
        let mut skills = client.skills(at, &loaded);
        if let Some(list) = &list {
            skills = list.reconcile(&mut plugins, skills);
        }
        for fault in skills.iter().filter_map(|found| found.fault.clone()) {
            at.machine.warn(fault);
        }
        skills.sort_by(|left, right| left.skill.id.cmp(&right.skill.id));

        let is_empty = plugins.is_empty() && skills.is_empty();
        Self {
            needs: list
                .is_none()
                .then(|| need_without_list(at, is_empty))
                .flatten(),
            plugins: plugins.into_iter().map(|found| found.plugin).collect(),
            skills,
        }
    }

    pub fn report(&self, machine: &Machine) -> Inventory {
        let loaded = self
            .plugins
            .iter()
            .filter(|it| it.state == PluginState::Loaded);
        let usable = self.skills.iter().filter(|it| it.fault.is_none());
        Inventory {
            schema: SCHEMA,
            loaded: loaded.map(|it| it.id.clone()).collect(),
            plugins: self.plugins.clone(),
            skills: usable.map(|it| it.skill.clone()).collect(),
            warnings: machine.warnings(),
        }
    }
}

fn need_without_list(at: &Place, is_empty: bool) -> Option<Need> {
    let machine = at.machine;
    if machine.denies(Capability::Fs) {
        machine.warn("files are withheld, so plugins and skills are unknown".into());
        return Some(Need::Fs);
    }
    if machine.denies(Capability::Env) {
        return Some(Need::Env);
    }
    if claude::Claude.home(at).is_none() {
        machine.warn("HOME is not set, so the user's plugins and skills were not found".into());
    }
    (is_empty && claude::cowork::is_running(at)).then_some(Need::Skills)
}
