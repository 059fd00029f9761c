//! The plugins that a user puts in `~/.cursor/plugins/local`. Those from a marketplace are not found.

use super::SEARCH;
use crate::clients::formats::{agent_plugin, config, skill_rules};
use crate::clients::{FoundPlugin, FoundSkill, Place};
use crate::parse::json;
use crate::world::Reach;

pub fn local(at: &Place) -> Vec<FoundPlugin> {
    let parent = at.in_home(".cursor/plugins/local");
    let children = parent
        .iter()
        .flat_map(|it| at.machine.children(it, Reach::Anywhere));
    let folders = children.filter(|path| at.machine.is_folder(path));
    folders.map(|folder| plugin(at, folder)).collect()
}

fn plugin(at: &Place, folder: String) -> FoundPlugin {
    at.machine.grant(&folder);
    let mut path = at.join(&folder, ".cursor-plugin/plugin.json");
    if !at.machine.exists(&path) && agent_plugin::is_in(at, &folder) {
        path = at.join(&folder, agent_plugin::MANIFEST);
    }
    let manifest = config::required_manifest(at, path, &["/name", "/version", "/skills"]);
    let fields = manifest.as_ref().ok().cloned().unwrap_or_default();

    let name = json::text(&fields["name"]).unwrap_or(at.machine.paths.name(&folder));
    let mut found = FoundPlugin::new(
        &format!("{name}@local"),
        Some("user"),
        "in the folder of local plugins",
    );
    found.plugin.version = json::scalar(&fields["version"]);
    found.plugin.path = Some(folder);
    if !fields["skills"].is_null() {
        found.skill_paths = config::strings(&fields["skills"])
            .map(String::from)
            .collect();
    }
    if let Err(why) = manifest {
        found.refuse(why);
    }
    found
}

pub fn skills(at: &Place, plugin: &FoundPlugin) -> Vec<FoundSkill> {
    let mut found = SEARCH.in_plugin(at, plugin);
    for skill in &mut found {
        skill_rules::rename(skill, skill.bare_id.clone());
    }
    found
}
