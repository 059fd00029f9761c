//! A plugin on disk, and what its manifest says.

use serde_json::Value;

use crate::data::LAYOUT;
use crate::model::{Plugin, PluginState};
use crate::parse::json;
use crate::world::{Fault, Machine, Reach};

/// How many skill paths, and how many dependencies, a plugin may list.
const MAX_LISTED: usize = 256;

pub struct Found {
    pub plugin: Plugin,
    /// Folders of skills, or single skills, from the plugin's own folder.
    pub skill_paths: Vec<String>,
    pub dependencies: Vec<String>,
}

pub fn manifest_path(machine: &Machine, folder: &str, name: &str) -> String {
    machine
        .paths
        .join(&machine.paths.join(folder, LAYOUT.manifest_folder), name)
}

pub fn has_manifest(machine: &Machine, folder: &str) -> bool {
    machine.exists(&manifest_path(machine, folder, "plugin.json"))
}

pub fn strings(value: &Value) -> impl Iterator<Item = String> {
    json::one_or_many(value)
        .iter()
        .filter_map(json::text)
        .map(String::from)
}

impl Found {
    pub fn new(id: &str, scope: Option<&str>, state: PluginState, reason: String) -> Self {
        let name = id.rsplit_once('@').map_or(id, |(name, _)| name).into();
        let plugin = Plugin {
            id: id.into(),
            name,
            version: None,
            path: None,
            scope: scope.map(String::from),
            state,
            reason,
        };
        Self {
            plugin,
            skill_paths: vec!["skills".into()],
            dependencies: Vec::new(),
        }
    }

    /// A plugin that is in no registry. Its manifest names it, and `source` stands for its marketplace.
    pub fn in_folder(machine: &Machine, folder: &str, source: &str, reason: &str) -> Self {
        let mut found = Self::new(
            machine.paths.name(folder),
            Some(source),
            PluginState::Loaded,
            reason.into(),
        );
        found.read_folder(machine, folder);
        found.plugin.id = format!("{}@{source}", found.plugin.name);
        found
    }

    pub fn is_loaded(&self) -> bool {
        self.plugin.state == PluginState::Loaded
    }

    /// The first reason for not loading is the one reported.
    pub fn refuse(&mut self, state: PluginState, reason: String) {
        if self.is_loaded() {
            (self.plugin.state, self.plugin.reason) = (state, reason);
        }
    }

    pub fn read_folder(&mut self, machine: &Machine, folder: &str) {
        self.plugin.path = Some(folder.into());
        let path = manifest_path(machine, folder, "plugin.json");
        let manifest = machine.read_json(
            &path,
            Reach::Granted,
            &["/name", "/version", "/skills", "/dependencies"],
        );
        if let Err(fault @ Fault::Broken(_)) = &manifest {
            self.refuse(PluginState::NotInstalled, fault.describe(&path));
        }
        let manifest = machine.or_warn(&path, manifest).unwrap_or_default();
        if let Some(name) = json::text(&manifest["name"]) {
            self.plugin.name = name.into();
        }
        self.plugin.version = json::scalar(&manifest["version"]).or(self.plugin.version.take());
        self.skill_paths.extend(strings(&manifest["skills"]));
        let dependencies = json::one_or_many(&manifest["dependencies"]).iter();
        self.dependencies.extend(
            dependencies
                .filter_map(|it| json::text(it).or(json::text(&it["name"])))
                .map(String::from),
        );
        for list in [&mut self.skill_paths, &mut self.dependencies]
            .into_iter()
            .filter(|it| it.len() > MAX_LISTED)
        {
            machine
                .warn(format!("{path} lists more than {MAX_LISTED} skill paths or dependencies; the rest are skipped"));
            list.truncate(MAX_LISTED);
        }
    }
}
