//! A plugin's folder, and what its `plugin.json` says.

use serde_json::Value;

use crate::clients::FoundPlugin;
use crate::clients::plugin::NotLoaded;
use crate::parse::json;
use crate::world::{Fault, Machine, Reach};

/// How many skill paths, and how many dependencies, a plugin may list.
const MAX_LISTED: usize = 256;

/// A plugin whose fate may still depend on the others.
pub struct Candidate {
    pub found: FoundPlugin,
    pub dependencies: Vec<String>,
}

/// The path of a plugin's or a marketplace's manifest.
pub fn path(machine: &Machine, folder: &str, name: &str) -> String {
    machine
        .paths
        .join(folder, &[".claude-plugin/", name].concat())
}

pub fn exists(machine: &Machine, folder: &str) -> bool {
    machine.exists(&path(machine, folder, "plugin.json"))
}

/// The paths in a field that takes one or a list.
pub fn paths_in(field: &Value) -> impl Iterator<Item = String> {
    json::one_or_many(field)
        .iter()
        .filter_map(json::text)
        .map(String::from)
}

impl Candidate {
    pub fn new(found: FoundPlugin) -> Self {
        Self {
            found,
            dependencies: Vec::new(),
        }
    }

    /// Takes the plugin's name, version and parts from its folder. A manifest is optional, but a broken one is fatal.
    pub fn read_folder(&mut self, machine: &Machine, folder: &str) {
        let path = path(machine, folder, "plugin.json");
        let manifest = machine.read_json(
            &path,
            Reach::Granted,
            &["/name", "/version", "/skills", "/dependencies"],
        );
        if let Err(fault @ Fault::Broken(_)) = &manifest {
            self.found
                .refuse(NotLoaded::not_installed(fault.describe(&path)));
        }
        let manifest = machine.or_warn(&path, manifest).unwrap_or_default();

        let plugin = &mut self.found.plugin;
        plugin.path = Some(folder.into());
        if let Some(name) = json::text(&manifest["name"]) {
            plugin.name = name.into();
        }
        if let Some(version) = json::scalar(&manifest["version"]) {
            plugin.version = Some(version);
        }
        self.found.skill_paths.extend(paths_in(&manifest["skills"]));
        let dependencies = json::one_or_many(&manifest["dependencies"]).iter();
        let names = dependencies.filter_map(|it| json::text(it).or(json::text(&it["name"])));
        self.dependencies = names.map(String::from).collect();

        for list in [&mut self.found.skill_paths, &mut self.dependencies] {
            if list.len() > MAX_LISTED {
                machine.warn(format!("{path} lists more than {MAX_LISTED} skill paths or dependencies; the rest are skipped"));
                list.truncate(MAX_LISTED);
            }
        }
    }
}
