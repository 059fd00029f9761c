//! Marketplaces that are folders on this machine. Their plugins are read in place, and have no install record.

use std::collections::BTreeMap;

use serde_json::Value;

use super::manifest;
use crate::clients::Place;
use crate::clients::formats::config::{Config, ConfigFile, Layer, Scope};
use crate::parse::document::Format;
use crate::parse::json;

/// The address of any other kind of marketplace is left unread, because it may hold a password.
pub const SETTINGS: [&str; 2] = [
    "/extraKnownMarketplaces/*/source/source",
    "/extraKnownMarketplaces/*/source/path",
];

/// The folder of each plugin that such a marketplace offers, by the plugin's id.
pub fn offers(at: &Place, settings: &Config) -> BTreeMap<String, String> {
    let mut offers = BTreeMap::new();
    for (marketplace, layer) in settings.keys("/extraKnownMarketplaces") {
        let Some(root) = folder(at, marketplace, layer) else {
            continue;
        };
        for (name, folder) in plugins(at, &root) {
            offers.insert(format!("{name}@{marketplace}"), folder);
        }
    }
    offers
}

fn folder(at: &Place, marketplace: &str, layer: &Layer) -> Option<String> {
    let source = &layer.values["extraKnownMarketplaces"][marketplace]["source"];
    let path = json::text(&source["path"]).filter(|_| source["source"] == "directory")?;
    // A project cannot widen what hostsense reads.
    if layer.scope == Scope::Project {
        return Some(at.join(at.project.repository.as_ref()?, path));
    }
    at.resolve(path).inspect(|root| at.machine.grant(root))
}

fn plugins(at: &Place, root: &str) -> Vec<(String, String)> {
    let Some(path) = manifest::find(at, root, "marketplace.json") else {
        return Vec::new();
    };
    let listing =
        ConfigFile::new(Scope::Plugin, path).excerpt(at, Format::Json, "the plugins", |listing| {
            let entries = json::one_or_many(&listing["plugins"]).iter();
            let local = entries.filter(|entry| entry["source"].is_string());
            let mut excerpt = json::prune(listing, &["/metadata/pluginRoot"]);
            if excerpt.is_object() {
                excerpt["plugins"] = local
                    .map(|entry| json::prune(entry, &["/name", "/source"]))
                    .collect();
            }
            excerpt
        });
    let base = at.join(
        root,
        json::text(&listing["metadata"]["pluginRoot"]).unwrap_or("."),
    );
    let plugin = |entry: &Value| {
        let name = json::text(&entry["name"])?;
        Some((name.into(), at.join(&base, json::text(&entry["source"])?)))
    };
    json::one_or_many(&listing["plugins"])
        .iter()
        .filter_map(plugin)
        .collect()
}
