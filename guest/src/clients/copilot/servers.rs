//! The servers of a trusted project, of the user's `mcp-config.json` and of loaded plugins.

use std::collections::BTreeSet;

use super::manifest::Manifest;
use super::settings;
use crate::clients::formats::agent_plugin;
use crate::clients::formats::config::Scope;
use crate::clients::formats::servers::Servers;
use crate::clients::{FoundPlugin, Place};
use crate::model::Server;

const DISABLED: &str = "/disabledMcpServers";
/// In a folder that has both, only the first counts.
const FILES: [&str; 2] = [".mcp.json", ".github/mcp.json"];

pub fn find(at: &Place, loaded: &[&FoundPlugin]) -> Vec<Server> {
    let mut servers = Servers::default();
    if settings::is_trusted(at) {
        for path in at
            .repository_folders()
            .iter()
            .filter_map(|it| file_in(at, it))
        {
            servers.add_mcp_json(at, Scope::Project, path);
        }
    }
    for folder in loaded.iter().filter_map(|it| it.plugin.path.as_ref()) {
        if let Some(path) = file_in(at, folder) {
            servers.add_mcp_json(at, Scope::Plugin, path);
        } else if agent_plugin::is_in(at, folder) {
            servers.add_mcp_json(at, Scope::Plugin, at.join(folder, agent_plugin::SERVERS));
        } else if let Some(manifest) = Manifest::read(at, folder).path {
            servers.add_manifest(at, folder, &manifest);
        }
    }
    servers.add_files(at, settings::user_file(at, "mcp-config.json").as_slice());

    let settings = settings::with_own_repository_files(at, &[DISABLED]);
    let disabled = BTreeSet::from_iter(settings.union(DISABLED));
    servers.switched(|name| {
        let is_named_by = |flag| at.flag_values(flag).any(|value| value == name);
        !is_named_by("--disable-mcp-server")
            && (is_named_by("--enable-mcp-server") || !disabled.contains(name))
    })
}

fn file_in(at: &Place, folder: &str) -> Option<String> {
    let mut paths = FILES.iter().map(|name| at.join(folder, name));
    paths.find(|path| at.machine.exists(path))
}
