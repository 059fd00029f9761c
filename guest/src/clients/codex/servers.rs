//! The `[mcp_servers.NAME]` tables, and the servers of loaded plugins.

use std::collections::BTreeMap;

use super::config;
use super::manifest::Manifest;
use crate::clients::formats::agent_plugin;
use crate::clients::formats::config::{ConfigFile, Scope};
use crate::clients::formats::servers::{self, Servers};
use crate::clients::{FoundPlugin, Place};
use crate::model::Server;
use crate::parse::json;

pub fn find(at: &Place, loaded: &[&FoundPlugin]) -> Vec<Server> {
    let config = config::read(
        at,
        &["/mcp_servers/*/enabled", "/plugins/*/mcp_servers/*/enabled"],
    );
    let mut servers = Servers::default();
    servers.add_table(&config, "/mcp_servers");

    // A plugin's server has its switch in that plugin's table.
    let own = config.keys("/mcp_servers");
    let mut tables = BTreeMap::new();
    for found in loaded {
        for name in of_plugin(at, found) {
            if !own.contains_key(name.as_str()) {
                servers.add(&name, Scope::Plugin);
                let table = format!("/plugins/{}", json::escape(&found.plugin.id));
                tables.entry(name).or_insert(table);
            }
        }
    }
    servers.switched(|name| {
        let table = tables.get(name).map_or("", String::as_str);
        !config.is_off(&format!(
            "{table}/mcp_servers/{}/enabled",
            json::escape(name)
        ))
    })
}

fn of_plugin(at: &Place, found: &FoundPlugin) -> Vec<String> {
    let Some(folder) = &found.plugin.path else {
        return Vec::new();
    };
    let in_file =
        |name| servers::in_mcp_json(at, &ConfigFile::new(Scope::Plugin, at.join(folder, name)));
    match Manifest::find(at, folder) {
        Some(Manifest::AgentPlugin) => in_file(agent_plugin::SERVERS),
        Some(Manifest::Native(path)) => {
            servers::in_manifest(at, folder, path).unwrap_or_else(|| in_file(".mcp.json"))
        }
        None => Vec::new(),
    }
}
