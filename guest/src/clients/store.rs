//! The plugins folder: the registry, the marketplaces and the cache of releases.

use std::collections::BTreeMap;

use serde_json::Value;

use super::found::manifest_path;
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

/// Records by plugin id. `None` when there is no usable registry.
pub fn registry(machine: &Machine, folder: &str) -> Option<BTreeMap<String, Vec<Record>>> {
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
    let record = |record: &Value| {
        let [scope, project, path, version] =
            RECORD_KEYS.map(|key| json::scalar(&record[key]).filter(|it| !it.is_empty()));
        let absolute = |path: Option<String>| machine.paths.absolute(&machine.expand_home(&path?));
        Record {
            scope,
            project: absolute(project),
            path: absolute(path),
            version,
        }
    };
    let mut by_id = BTreeMap::new();
    for (id, entry) in entries.iter().filter(|(id, _)| id.contains('@')) {
        let records: Vec<Record> = json::one_or_many(entry)
            .iter()
            .filter(|it| it.is_object())
            .map(record)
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

/// The newest release of each cached plugin that is not orphaned, in place of a registry.
pub fn cached(machine: &Machine, folder: &str) -> BTreeMap<String, Vec<Record>> {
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

pub struct Marketplace {
    pub folder: Option<String>,
    /// Its plugins are read where they are, and not from a copy in the cache.
    pub in_place: bool,
    /// Its list of plugins, when that can be read.
    pub listing: Option<Value>,
}

/// The `wanted` marketplaces by name. `None` when the list of known marketplaces cannot be read.
pub fn marketplaces(
    machine: &Machine,
    folder: &str,
    wanted: &[&str],
) -> Option<BTreeMap<String, Marketplace>> {
    let path = machine.paths.join(folder, "known_marketplaces.json");
    let known = machine.read_json(
        &path,
        Reach::Anywhere,
        &["/*/source/source", "/*/source/path", "/*/installLocation"],
    );
    let known = machine.or_warn(&path, known)?;
    let mut by_name = BTreeMap::new();
    for (name, entry) in known
        .as_object()?
        .iter()
        .filter(|(name, _)| wanted.contains(&name.as_str()))
    {
        let in_place = entry["source"]["source"] == "directory";
        let location = json::text(&entry["installLocation"])
            .or(json::text(&entry["source"]["path"]).filter(|_| in_place));
        let folder = location.and_then(|path| machine.paths.absolute(&machine.expand_home(path)));
        let listing = folder.as_deref().and_then(|folder| {
            machine.grant(folder);
            let path = manifest_path(machine, folder, "marketplace.json");
            // A source that is not a path may be a URL with a login.
            let (real, mut listing) =
                machine.or_warn(&path, machine.peek_json(&path, Reach::Granted))?;
            for entry in listing
                .get_mut("plugins")
                .and_then(Value::as_array_mut)?
                .iter_mut()
                .filter_map(Value::as_object_mut)
            {
                entry.retain(|key, value| {
                    key != "source" || value.as_str().is_some_and(|path| !path.contains("://"))
                });
            }
            let kept = [
                "/metadata/pluginRoot",
                "/plugins/*/name",
                "/plugins/*/source",
                "/plugins/*/skills",
            ];
            let listing = json::prune(listing, &kept);
            machine.note(|recording| recording.json(&real, listing.clone()));
            Some(listing)
        });
        by_name.insert(
            name.clone(),
            Marketplace {
                folder,
                in_place,
                listing,
            },
        );
    }
    Some(by_name)
}

impl Marketplace {
    pub fn entry(&self, name: &str) -> Option<&Value> {
        self.listing.as_ref()?["plugins"]
            .as_array()?
            .iter()
            .find(|entry| entry["name"] == name)
    }

    /// Where a listed plugin is, if it is inside the marketplace.
    pub fn source_folder(&self, machine: &Machine, entry: &Value) -> Option<String> {
        let (folder, source) = (self.folder.as_ref()?, json::text(&entry["source"])?);
        let base = json::text(&self.listing.as_ref()?["metadata"]["pluginRoot"])
            .filter(|_| !source.starts_with('.'));
        let path = machine.paths.join(
            &machine.paths.join(folder, base.unwrap_or_default()),
            source,
        );
        machine.paths.within(&path, folder).then_some(path)
    }
}
