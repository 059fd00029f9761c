//! The `mcpServers` of the settings and of loaded extensions. In a folder that is not trusted, none starts.

use super::{Gemini, extensions, settings};
use crate::clients::formats::config::{self, Config, ConfigFile, Scope};
use crate::clients::formats::servers::Servers;
use crate::clients::formats::trusted_folders::Trust;
use crate::clients::{Client, FoundPlugin, Place};
use crate::model::Server;
use crate::parse::document::Format;
use crate::parse::json;

const ALLOWED: &str = "/mcp/allowed";
const EXCLUDED: &str = "/mcp/excluded";

pub fn find(at: &Place, loaded: &[&FoundPlugin]) -> Vec<Server> {
    let folders = loaded.iter().filter_map(|it| it.plugin.path.as_ref());
    let mut servers = Servers::default();
    servers.add_files(at, &settings::files(at));
    for folder in folders {
        servers.add_manifest(at, folder, extensions::MANIFEST);
    }

    let is_trusted = settings::trust(at) == Trust::Given;
    let settings = settings::read(at, &[ALLOWED, EXCLUDED]);
    let switches = user_switches(at);
    servers.switched(|name| {
        let switch = format!("/{}/enabled", json::escape(&name.to_lowercase()));
        is_trusted && is_allowed(at, &settings, name) && !switches.is_off(&switch)
    })
}

/// What `gemini mcp disable` saves.
fn user_switches(at: &Place) -> Config {
    let path = Gemini
        .home(at)
        .map(|home| at.join(&home, "mcp-server-enablement.json"));
    let file = path.map(|path| ConfigFile::new(Scope::User, path));
    Config::read(at, file.as_slice(), Format::Json, &["/*/enabled"])
}

/// The flag replaces both lists. Without it, a server must be in every file's `allowed` list.
fn is_allowed(at: &Place, settings: &Config, name: &str) -> bool {
    let by_flag = at.flag_values("--allowed-mcp-server-names");
    let by_flag: Vec<&str> = by_flag.flat_map(|names| names.split(',')).collect();
    if !by_flag.is_empty() {
        return by_flag.contains(&name);
    }
    let mut lists = settings
        .each(ALLOWED)
        .map(|(list, _)| config::strings(list).collect());
    lists.all(|list: Vec<&str>| list.is_empty() || list.contains(&name))
        && !settings.union(EXCLUDED).contains(&name)
}
