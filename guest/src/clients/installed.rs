//! Decides the state of each plugin that the registry or the settings name.

use std::collections::BTreeMap;

use super::found::{Found, strings};
use super::settings::Switches;
use super::store::{self, Marketplace, Record};
use crate::data::LAYOUT;
use crate::model::PluginState;
use crate::project::Project;
use crate::world::Machine;

struct Installs<'a> {
    machine: &'a Machine<'a>,
    project: &'a Project,
    switches: &'a Switches,
    /// Releases that an image ships, which stand in for missing ones.
    seeds: BTreeMap<String, Vec<Record>>,
    /// `None` on a disk that the client did not write in full, where a missing file proves nothing.
    marketplaces: Option<BTreeMap<String, Marketplace>>,
}

pub fn find(machine: &Machine, project: &Project, switches: &Switches, folder: &str) -> Vec<Found> {
    let mut registry =
        store::registry(machine, folder).unwrap_or_else(|| store::cached(machine, folder));
    for (id, _) in switches
        .by_id
        .iter()
        .filter(|(id, (on, _))| *on && id.contains('@') && !id.ends_with("@builtin"))
    {
        registry.entry(id.clone()).or_default();
    }
    let wanted: Vec<&str> = registry
        .keys()
        .filter_map(|id| Some(id.rsplit_once('@')?.1))
        .collect();
    let mut marketplaces = store::marketplaces(machine, folder, &wanted);
    let mut seeds = BTreeMap::new();
    let seed_list = machine.var(LAYOUT.seed_variable).unwrap_or_default();
    for seed in machine
        .paths
        .split_list(&seed_list)
        .filter_map(|path| project.resolve(machine, path))
    {
        for (id, records) in store::cached(machine, &seed) {
            seeds.entry(id).or_insert(records);
        }
        for (name, marketplace) in store::marketplaces(machine, &seed, &wanted).unwrap_or_default()
        {
            marketplaces
                .get_or_insert_default()
                .entry(name)
                .or_insert(marketplace);
        }
    }
    let installs = Installs {
        machine,
        project,
        switches,
        seeds,
        marketplaces,
    };
    registry
        .iter()
        .map(|(id, records)| installs.judge(id, records))
        .collect()
}

impl Installs<'_> {
    fn judge(&self, id: &str, records: &[Record]) -> Found {
        let (name, marketplace_name) = id.rsplit_once('@').unwrap_or_default();
        let marketplace = self
            .marketplaces
            .as_ref()
            .and_then(|all| all.get(marketplace_name));
        let entry = marketplace.and_then(|marketplace| marketplace.entry(name));
        let source = marketplace
            .zip(entry)
            .and_then(|(marketplace, entry)| marketplace.source_folder(self.machine, entry));
        let in_place = source
            .clone()
            .filter(|_| marketplace.is_some_and(|it| it.in_place));

        // The client takes the first record that applies, whatever its scope or version.
        let own = records.iter().find(|record| self.applies(record));
        let is_there = |record: &&Record| {
            record
                .path
                .as_ref()
                .is_some_and(|path| self.machine.is_folder(path))
        };
        let record = own
            .filter(is_there)
            .or_else(|| self.seeds.get(id)?.first())
            .or(own);
        let switch = self.switches.by_id.get(id);
        let is_on = switch.is_some_and(|(on, _)| *on);

        let shown = record.or(records.first());
        let reason = switch
            .map(|(_, origin)| format!("enabled in {origin}"))
            .unwrap_or_default();
        let mut found = Found::new(
            id,
            shown.and_then(|record| record.scope.as_deref()),
            PluginState::Loaded,
            reason,
        );
        found.plugin.version = shown.and_then(|record| record.version.clone());
        match (
            record,
            records.first().and_then(|record| record.project.as_ref()),
        ) {
            _ if in_place.is_some() && is_on => {}
            (None, Some(other)) => found.refuse(
                PluginState::OtherProject,
                format!("installed for {other}, not for this project"),
            ),
            (None, None) => found.refuse(
                PluginState::NotInstalled,
                format!("{}, but not installed", found.plugin.reason),
            ),
            (Some(_), _) => {}
        }
        match switch {
            Some((true, _)) => {}
            Some((false, origin)) => {
                found.refuse(PluginState::Disabled, format!("disabled in {origin}"))
            }
            None if self.switches.any_table || self.marketplaces.is_some() => {
                found.refuse(
                    PluginState::Disabled,
                    "installed, but no settings file that applies here enables it".into(),
                );
            }
            None if found.is_loaded() => {
                found.plugin.reason = "installed, and no settings file says otherwise".into();
                self.machine
                    .warn("no settings file has `enabledPlugins`, so every installed plugin counts as loaded".into());
            }
            None => {}
        }
        if self.marketplaces.is_some() && marketplace.is_none() {
            found.refuse(
                PluginState::NotInstalled,
                format!("its marketplace {marketplace_name} is not added"),
            );
        } else if marketplace.is_some_and(|it| it.listing.is_some()) && entry.is_none() {
            found.refuse(
                PluginState::NotInstalled,
                format!("the marketplace {marketplace_name} no longer lists it"),
            );
        }

        if let Some(listed) = entry
            .map(|entry| &entry["skills"])
            .filter(|skills| !skills.is_null())
        {
            // Plugins that share the marketplace's own folder each have only the skills that they list.
            if source.is_some() && source == marketplace.and_then(|it| it.folder.clone()) {
                found.skill_paths.clear();
            }
            found.skill_paths.extend(strings(listed));
        }
        if let Some(folder) = in_place.clone().or_else(|| shown?.path.clone()) {
            if in_place.is_none() {
                self.machine.grant(&folder);
            }
            if self.marketplaces.is_some() && !self.machine.is_folder(&folder) {
                found.refuse(
                    PluginState::NotInstalled,
                    format!("its folder {folder} is missing"),
                );
            }
            found.read_folder(self.machine, &folder);
        }
        found
    }

    fn applies(&self, record: &Record) -> bool {
        let Some(owner) = record
            .project
            .as_ref()
            .filter(|_| record.scope.as_deref() != Some("user"))
        else {
            return true;
        };
        let Project {
            start,
            repository,
            main_checkout,
            ..
        } = self.project;
        let real = |path: &String| self.machine.real_path(path).unwrap_or_else(|| path.clone());
        let mut ours = [start, repository, main_checkout].into_iter().flatten();
        ours.any(|folder| {
            self.machine.paths.same(folder, owner) || self.machine.paths.same(&real(folder), owner)
        })
    }
}
