//! The servers of the settings, the project's `.mcp.json` and loaded extensions. They start only in a trusted folder.

use super::{extensions, settings};
use crate::clients::formats::agent_plugin;
use crate::clients::formats::config::{Config, ConfigFile, Scope};
use crate::clients::formats::servers::Servers;
use crate::clients::{FoundPlugin, Place};
use crate::model::Server;
use crate::text;

const ALLOWED: &str = "/mcp/allowed";
const EXCLUDED: &str = "/mcp/excluded";

pub fn find(at: &Place, loaded: &[&FoundPlugin]) -> Vec<Server> {
    let mut files = settings::files(at);
    if let Some(path) = at.in_start(".mcp.json") {
        let above_user = files
            .iter()
            .position(|it| it.scope == Scope::User)
            .map_or(1, |at| at + 1);
        files.insert(above_user, ConfigFile::new(Scope::Project, path));
    }
    let mut servers = Servers::default();
    servers.add_files(at, &files);
    for folder in loaded.iter().filter_map(|it| it.plugin.path.as_ref()) {
        if agent_plugin::is_in(at, folder) {
            servers.add_mcp_json(at, Scope::Plugin, at.join(folder, agent_plugin::SERVERS));
        } else {
            servers.add_manifest(at, folder, extensions::MANIFEST);
        }
    }

    let may_start = settings::reduced_mode(at).is_none() && settings::is_trusted(at);
    let settings = settings::read(at, &[ALLOWED, EXCLUDED]);
    servers.switched(|name| may_start && is_allowed(at, &settings, name))
}

/// The flag replaces both lists, whose entries are patterns.
fn is_allowed(at: &Place, settings: &Config, name: &str) -> bool {
    let by_flag = at.flag_values("--allowed-mcp-server-names");
    let by_flag: Vec<&str> = by_flag.flat_map(|names| names.split(',')).collect();
    if !by_flag.is_empty() {
        return text::glob_any(&by_flag, name);
    }
    let is_limited = settings.each(ALLOWED).next().is_some();
    (!is_limited || text::glob_any(&settings.union(ALLOWED), name))
        && !text::glob_any(&settings.union(EXCLUDED), name)
}
