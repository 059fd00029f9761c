//! The plugins folder: the registry of installs, and the cache of releases.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::parse::{json, version};
use crate::world::{Machine, Reach};

const RECORD_KEYS: [&str; 4] = ["scope", "projectPath", "installPath", "version"];

/// One install of a plugin.
#[derive(Default)]
pub struct Record {
    pub scope: Option<String>,
    pub project: Option<String>,
    pub path: Option<String>,
    pub version: Option<String>,
}

/// Records by plugin id.
pub type Registry = BTreeMap<String, Vec<Record>>;

/// `None` when there is no usable registry.
pub fn read(machine: &Machine, folder: &str) -> Option<Registry> {
    let path = machine.paths.join(folder, "installed_plugins.json");
    // Version 2 has a list of records for each id, version 1 has one record, and the oldest form has no `plugins` key.
    let shapes = ["/plugins/*/*", "/plugins/*", "/*/*", "/*"];
    let pointers: Vec<String> = shapes
        .iter()
        .flat_map(|shape| RECORD_KEYS.map(|key| format!("{shape}/{key}")))
        .collect();
    let pointers: Vec<&str> = pointers.iter().map(String::as_str).collect();
    let registry = machine.or_warn(&path, machine.read_json(&path, Reach::Anywhere, &pointers))?;
    let Some(entries) = registry.get("plugins").unwrap_or(&registry).as_object() else {
        machine.warn(format!(
            "{path} has a `plugins` that is not an object, so it was not used"
        ));
        return None;
    };
    let mut by_id = BTreeMap::new();
    for (id, entry) in entries.iter().filter(|(id, _)| id.contains('@')) {
        let records: Vec<Record> = json::one_or_many(entry)
            .iter()
            .filter(|it| it.is_object())
            .map(|fields| record(machine, folder, id, fields))
            .collect();
        if !records.is_empty() {
            by_id.insert(id.clone(), records);
        } else if !entry.as_array().is_some_and(Vec::is_empty) {
            machine.warn(format!(
                "{path} has no usable record of {id}; install that plugin again"
            ));
        }
    }
    Some(by_id)
}

fn record(machine: &Machine, folder: &str, id: &str, fields: &Value) -> Record {
    let [scope, project, path, version] =
        RECORD_KEYS.map(|key| json::scalar(&fields[key]).filter(|it| !it.is_empty()));
    let absolute = |path: &String| machine.paths.absolute(&machine.expand_home(path));
    let recorded = path.as_ref().and_then(absolute);

    // When the plugins folder has moved, even from another system, the client finds the same release in the new one.
    let moved = || {
        let (name, marketplace) = id.rsplit_once('@')?;
        let place = format!("cache/{marketplace}/{name}/{}", version.as_ref()?);
        let copy = machine.paths.join(folder, &place);
        (machine.paths.within(&copy, folder) && machine.is_folder(&copy)).then_some(copy)
    };
    let is_there = recorded.as_ref().is_some_and(|it| machine.is_folder(it));
    Record {
        path: if is_there {
            recorded
        } else {
            moved().or(recorded)
        },
        project: project.as_ref().and_then(absolute),
        scope,
        version,
    }
}

/// The newest release of each cached plugin that is not orphaned, in place of a registry.
pub fn from_cache(machine: &Machine, folder: &str) -> Registry {
    let paths = machine.paths;
    let mut by_id = BTreeMap::new();
    for marketplace in machine.children(&paths.join(folder, "cache"), Reach::Anywhere) {
        for plugin in machine.children(&marketplace, Reach::Anywhere) {
            let releases = machine.children(&plugin, Reach::Anywhere).into_iter();
            let current = releases.filter(|it| {
                machine.is_folder(it) && !machine.exists(&paths.join(it, ".orphaned_at"))
            });
            if let Some(path) = current.max_by_key(|release| version::parse(paths.name(release))) {
                let record = Record {
                    version: Some(paths.name(&path).into()),
                    path: Some(path),
                    ..Record::default()
                };
                by_id.insert(
                    format!("{}@{}", paths.name(&plugin), paths.name(&marketplace)),
                    vec![record],
                );
            }
        }
    }
    by_id
}
