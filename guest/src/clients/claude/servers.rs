//! The MCP servers that Claude Code's configuration names. These files hold secrets, so only names come out of them.

use std::collections::BTreeSet;

use serde_json::Value;

use super::state::{self, State};
use super::{manifest, mode, settings};
use crate::clients::{FoundPlugin, Location, Place, skills};
use crate::model::Server;
use crate::parse::document::Format;
use crate::parse::json;
use crate::world::Reach;

const SERVER_TYPES: &str = "/mcpServers/*/type";
const REFUSED: &str = "disabledMcpjsonServers";

/// Of two servers with one name, the one in the nearer scope counts.
pub fn find(at: &Place, loaded: &[&FoundPlugin]) -> Vec<Server> {
    if mode::is_reduced(at) {
        return Vec::new();
    }
    // With this file, the administrator's servers are the only ones.
    let managed = Location::own(managed_file(at));
    if at.machine.exists(&managed.path) {
        return names_in(at, &managed)
            .iter()
            .map(|name| Server::new(name, "managed", true))
            .collect();
    }

    let in_entry = [SERVER_TYPES, "/disabledMcpServers", &format!("/{REFUSED}")];
    let State {
        of_user,
        of_project,
    } = state::read(at, &[SERVER_TYPES], &in_entry);
    let switched_off = listed(&of_project["disabledMcpServers"]);
    let refused = refused_project_servers(at, &of_project);

    let mut servers = Vec::new();
    let mut add = |name: &str, scope, is_on: bool| {
        servers.push(Server::new(
            name,
            scope,
            is_on && !switched_off.contains(name),
        ))
    };
    for name in keys(&of_project["mcpServers"]) {
        add(&name, "local", true);
    }
    for file in project_files(at) {
        for name in names_in(at, &file) {
            add(&name, "project", !refused.contains(&name));
        }
    }
    for name in keys(&of_user["mcpServers"]) {
        add(&name, "user", true);
    }
    let mut seen = BTreeSet::new();
    servers.retain(|server| seen.insert(server.name.clone()));

    for found in loaded {
        for name in of_plugin(at, found) {
            let is_off = switched_off.contains(&format!("plugin:{}:{name}", found.plugin.name));
            servers.push(Server::new(&name, "plugin", !is_off));
        }
    }
    servers
}

pub fn managed_file(at: &Place) -> String {
    at.join(settings::managed_folder(at.machine), "managed-mcp.json")
}

/// The client climbs past the top of the repository, to the root.
fn project_files(at: &Place) -> Vec<Location> {
    let start = at.project.start.iter();
    let folders = start.flat_map(|start| at.machine.paths.upwards(start));
    folders
        .filter_map(|folder| skills::project_folder(at, folder, ".mcp.json"))
        .collect()
}

/// The servers of `.mcp.json` that the user turned down.
fn refused_project_servers(at: &Place, of_project: &Value) -> BTreeSet<String> {
    let mut names = listed(&of_project[REFUSED]);
    for file in settings::files(at) {
        let read = at
            .machine
            .read_json(&file.path, file.reach, &[&format!("/{REFUSED}")]);
        names.extend(listed(&read.unwrap_or_default()[REFUSED]));
    }
    names
}

fn of_plugin(at: &Place, found: &FoundPlugin) -> BTreeSet<String> {
    let Some(root) = &found.plugin.path else {
        return BTreeSet::new();
    };
    let mut names = names_in(at, &Location::foreign(at.join(root, ".mcp.json")));
    let path = manifest::path(at.machine, root, "plugin.json");
    let Ok((real, manifest)) = at.machine.peek_json(&path, Reach::Granted) else {
        return names;
    };
    // A file of another name is outside the grants, so its servers go unnamed.
    let inline: BTreeSet<String> = json::one_or_many(&manifest["mcpServers"])
        .iter()
        .flat_map(keys)
        .collect();
    if !inline.is_empty() {
        let stand_in = |name: &String| (name.clone(), json::object([("type", "".into())]));
        let servers = Value::Object(inline.iter().map(stand_in).collect());
        at.machine
            .note(|recording| recording.json(&real, json::object([("mcpServers", servers)])));
    }
    names.extend(inline);
    names
}

/// A plugin's file may leave out the `mcpServers` key.
fn names_in(at: &Place, file: &Location) -> BTreeSet<String> {
    let read = at.machine.read_names(
        &file.path,
        file.reach,
        Format::Json,
        &["/mcpServers/*/type", "/*/type"],
    );
    let document = at.machine.or_warn(&file.path, read).unwrap_or_default();
    keys(document.get("mcpServers").unwrap_or(&document))
}

fn keys(servers: &Value) -> BTreeSet<String> {
    let entries = servers.as_object().into_iter().flatten();
    entries
        .filter(|(_, server)| server.is_object())
        .map(|(name, _)| name.clone())
        .collect()
}

fn listed(names: &Value) -> BTreeSet<String> {
    json::one_or_many(names)
        .iter()
        .filter_map(json::text)
        .map(String::from)
        .collect()
}
