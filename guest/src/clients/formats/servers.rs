//! The names of configured MCP servers. Nothing else of a server is kept, because its entry may hold credentials.

use std::collections::BTreeMap;

use serde_json::Value;

use super::config::{self, Config, ConfigFile, Scope};
use crate::clients::Place;
use crate::model::Server;
use crate::parse::document::Format;
use crate::parse::json;

/// Reaches the name of each server in the usual table, and none of its settings.
pub const NAMES: &str = "/mcpServers/*/enabled";
const TABLE: &str = "/mcpServers";

/// Of two servers with one name, the one that was added first stays.
#[derive(Default)]
pub struct Servers(BTreeMap<String, Scope>);

impl Servers {
    pub fn add(&mut self, name: &str, scope: Scope) {
        self.0.entry(name.into()).or_insert(scope);
    }

    /// Adds the keys of the table at `pointer`.
    pub fn add_table(&mut self, config: &Config, pointer: &str) {
        for (name, layer) in config.keys(pointer) {
            self.add(name, layer.scope);
        }
    }

    /// Adds the `mcpServers` of files that come weakest first.
    pub fn add_files(&mut self, at: &Place, files: &[ConfigFile]) {
        self.add_table(&Config::read(at, files, Format::Jsonc, &[NAMES]), TABLE);
    }

    pub fn add_mcp_json(&mut self, at: &Place, scope: Scope, path: String) {
        for name in in_mcp_json(at, &ConfigFile::new(scope, path)) {
            self.add(&name, scope);
        }
    }

    /// Adds the servers of the plugin in `folder`, whose manifest is at `relative`.
    pub fn add_manifest(&mut self, at: &Place, folder: &str, relative: &str) {
        for name in in_manifest(at, folder, at.join(folder, relative)).unwrap_or_default() {
            self.add(&name, Scope::Plugin);
        }
    }

    pub fn switched(self, is_enabled: impl Fn(&str) -> bool) -> Vec<Server> {
        let server =
            |(name, scope): (&String, &Scope)| Server::new(name, scope.id(), is_enabled(name));
        self.0.iter().map(server).collect()
    }
}

/// The servers in a file like `.mcp.json`, which may leave out the `mcpServers` around them.
pub fn in_mcp_json(at: &Place, file: &ConfigFile) -> Vec<String> {
    let excerpt = file.excerpt(at, Format::Jsonc, "the servers", |document| {
        let table = document.pointer(TABLE).unwrap_or(document);
        json::object([("mcpServers", emptied(table))])
    });
    names(&excerpt["mcpServers"])
}

/// The servers that a plugin's manifest gives as a table, or as the path of a file. `None` if it gives neither.
pub fn in_manifest(at: &Place, folder: &str, manifest: String) -> Option<Vec<String>> {
    let manifest = ConfigFile::new(Scope::Plugin, manifest);
    let excerpt = manifest.excerpt(
        at,
        Format::Json,
        "the servers",
        |document| match &document["mcpServers"] {
            path @ Value::String(_) => json::object([("mcpServers", path.clone())]),
            table @ Value::Object(_) => json::object([("mcpServers", emptied(table))]),
            _ => json::object([]),
        },
    );
    Some(match excerpt.pointer(TABLE)? {
        Value::String(path) => {
            in_mcp_json(at, &ConfigFile::new(Scope::Plugin, at.join(folder, path)))
        }
        table => names(table),
    })
}

/// The table with nothing in each server's entry.
fn emptied(table: &Value) -> Value {
    let servers = config::entries(table).filter(|(_, entry)| entry.is_object());
    servers.map(|(name, _)| (name, json::object([]))).collect()
}

fn names(table: &Value) -> Vec<String> {
    config::entries(table)
        .map(|(name, _)| name.into())
        .collect()
}
