//! The user's extensions, which are Qwen Code's plugins. Installing converts those made for other clients.

use serde_json::Value;

use super::store::Store;
use super::{in_config, settings};
use crate::clients::formats::extension::{self, Installed};
use crate::clients::formats::{agent_plugin, config, enablement};
use crate::clients::plugin::NotLoaded;
use crate::clients::{FoundPlugin, Place};

pub const MANIFEST: &str = "qwen-extension.json";

pub fn find(at: &Place) -> Vec<FoundPlugin> {
    let Some(parent) = in_config(at, "extensions") else {
        return Vec::new();
    };
    let store = Store::read(at);
    let mode = settings::reduced_mode(at);
    let is_enabled = |name: &str| match (mode, enablement::by_flag(at, name)) {
        (Some(mode), _) => Err(NotLoaded::disabled(format!("{mode} turns extensions off"))),
        (None, Some(verdict)) => verdict,
        (None, None) => store.is_enabled(at, name),
    };
    let extension = |installed: Installed| {
        let mut found = installed.found(at, manifest(at, &installed.folder));
        if let Err(why) = is_enabled(&found.plugin.name) {
            found.refuse(why);
        }
        found
    };
    let installed = extension::installed(at, &parent, ".qwen-extension-install.json");
    installed.into_iter().map(extension).collect()
}

fn manifest(at: &Place, folder: &str) -> Result<Value, NotLoaded> {
    let name = if agent_plugin::is_in(at, folder) {
        agent_plugin::MANIFEST
    } else {
        MANIFEST
    };
    let path = at.join(folder, name);
    let manifest = config::required_manifest(at, path.clone(), &["/name", "/version"])?;
    extension::check_name(&manifest, &path, "-_.")?;
    Ok(manifest)
}
