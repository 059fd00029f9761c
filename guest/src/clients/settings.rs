//! The settings files that apply to a session, and what they say of each plugin.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::data::LAYOUT;
use crate::detect::Detected;
use crate::parse::json;
use crate::project::Project;
use crate::world::{Fault, Machine, Reach};

/// A settings file, or JSON from the agent's command line.
pub enum Layer {
    File(String, Reach),
    Inline(Value),
}

/// Whether the agent was started with this source of settings: `user`, `project` or `local`.
pub fn uses_source(detected: &Detected, source: &str) -> bool {
    let chosen = detected
        .run
        .iter()
        .flat_map(|process| process.values(LAYOUT.sources_flag))
        .last();
    chosen.is_none_or(|list| list.split(',').any(|name| name.trim() == source))
}

/// Weakest first.
pub fn layers(machine: &Machine, detected: &Detected, project: &Project) -> Vec<Layer> {
    let paths = machine.paths;
    let user = project
        .config
        .as_ref()
        .map(|config| paths.join(config, "settings.json"));
    let mut layers: Vec<Layer> = Vec::new();
    layers.extend(
        user.clone()
            .filter(|_| uses_source(detected, "user"))
            .map(|path| Layer::File(path, Reach::Anywhere)),
    );

    let shared_root = project
        .shared_root()
        .filter(|root| Some(*root) != project.start.as_ref());
    for (source, folder, name) in [
        ("project", project.start.as_ref(), "settings.json"),
        ("local", project.start.as_ref(), "settings.local.json"),
        ("local", shared_root, "settings.local.json"),
    ] {
        let Some(folder) = folder.filter(|_| uses_source(detected, source)) else {
            continue;
        };
        if Some(folder) == project.main_checkout.as_ref() {
            machine.grant_below(folder, LAYOUT.config_folder);
        }
        let folder = paths.join(folder, LAYOUT.config_folder);
        let reach = if Some(&folder) == project.config.as_ref() {
            Reach::Anywhere
        } else {
            Reach::Granted
        };
        layers.push(Layer::File(paths.join(&folder, name), reach));
    }

    if let Some(value) = detected
        .run
        .iter()
        .flat_map(|process| process.values(LAYOUT.settings_flag))
        .last()
    {
        let from_file = || {
            Some(Layer::File(
                project.resolve(machine, value)?,
                Reach::Anywhere,
            ))
        };
        layers.extend(
            json::parse(value)
                .ok()
                .filter(Value::is_object)
                .map(Layer::Inline)
                .or_else(from_file),
        );
    }
    let managed = match machine.os.as_str() {
        "windows" => LAYOUT.managed_windows,
        "macos" => LAYOUT.managed_macos,
        _ => LAYOUT.managed_linux,
    };
    layers.push(Layer::File(
        paths.join(managed, "managed-settings.json"),
        Reach::Anywhere,
    ));
    layers
}

/// The merged `enabledPlugins` tables.
#[derive(Default)]
pub struct Switches {
    /// Each plugin's switch, and the file that has the last word on it.
    pub by_id: BTreeMap<String, (bool, String)>,
    /// Whether any file has such a table, or is broken and might.
    pub any_table: bool,
}

impl Switches {
    pub fn read(machine: &Machine, layers: Vec<Layer>) -> Self {
        let mut switches = Self::default();
        for layer in layers {
            let (origin, settings) = match layer {
                Layer::Inline(settings) => (LAYOUT.settings_flag.into(), settings),
                Layer::File(path, reach) => {
                    let settings = machine.read_json(&path, reach, &["/enabledPlugins"]);
                    switches.any_table |=
                        matches!(settings, Err(Fault::Broken(_) | Fault::Refused(_)));
                    let settings = machine.or_warn(&path, settings).unwrap_or_default();
                    (path, settings)
                }
            };
            let table = &settings["enabledPlugins"];
            switches.any_table |= !table.is_null();
            if !table.is_null() && !table.is_object() {
                machine
                    .warn(format!("{origin}: `enabledPlugins` is not an object; write {{\"name@marketplace\": true}}"));
            }
            for (id, switch) in table.as_object().into_iter().flatten() {
                if !switch.is_boolean() && !switch.is_array() {
                    machine.warn(format!(
                        "{origin}: the switch of {id} is not a boolean; write true or false, without quotes"
                    ));
                }
                // A list holds version constraints, and means "on".
                switches.by_id.insert(
                    id.clone(),
                    (*switch == true || switch.is_array(), origin.clone()),
                );
            }
        }
        switches
    }
}
