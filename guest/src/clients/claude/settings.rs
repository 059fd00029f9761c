//! The settings files that apply to a session, and what they say of each plugin.

use std::collections::BTreeMap;

use serde_json::Value;

use super::{Claude, FOLDER, in_config};
use crate::clients::plugin::NotLoaded;
use crate::clients::{Client, Location, Place};
use crate::parse::json;
use crate::world::{Fault, Machine};

pub const FLAG: &str = "--settings";

/// What `--setting-sources` chooses among.
#[derive(Clone, Copy)]
pub enum Source {
    User,
    Project,
    Local,
}

impl Source {
    pub fn is_used(self, at: &Place) -> bool {
        let name = match self {
            Self::User => "user",
            Self::Project => "project",
            Self::Local => "local",
        };
        let chosen = at.flag_values("--setting-sources").last();
        chosen.is_none_or(|list| list.split(',').any(|it| it.trim() == name))
    }
}

enum Layer {
    File(Location),
    /// JSON on the command line.
    Inline(Value),
}

/// The strongest first.
pub fn files(at: &Place) -> Vec<Location> {
    let file = |layer| match layer {
        Layer::File(file) => Some(file),
        Layer::Inline(_) => None,
    };
    layers(at).into_iter().rev().filter_map(file).collect()
}

/// The weakest first.
fn layers(at: &Place) -> Vec<Layer> {
    let start = at.project.start.as_ref();
    let shared_root = at.project.shared_root().filter(|root| Some(*root) != start);
    let user = in_config(at, "settings.json").filter(|_| Source::User.is_used(at));
    let managed = at.join(managed_folder(at.machine), "managed-settings.json");
    let layers = [
        user.map(Location::own).map(Layer::File),
        project_layer(at, Source::Project, start, "settings.json"),
        project_layer(at, Source::Local, start, "settings.local.json"),
        project_layer(at, Source::Local, shared_root, "settings.local.json"),
        flag_layer(at),
        Some(Layer::File(Location::own(managed))),
    ];
    layers.into_iter().flatten().collect()
}

fn project_layer(at: &Place, source: Source, base: Option<&String>, name: &str) -> Option<Layer> {
    let base = base.filter(|_| source.is_used(at))?;
    if Some(base) == at.project.main_checkout.as_ref() {
        at.machine.grant_below(base, FOLDER);
    }
    let folder = at.join(base, FOLDER);
    let path = at.join(&folder, name);
    // Started in the home folder, the project's files are the user's own.
    let is_own = Claude.home(at) == Some(folder);
    Some(Layer::File(if is_own {
        Location::own(path)
    } else {
        Location::foreign(path)
    }))
}

fn flag_layer(at: &Place) -> Option<Layer> {
    let value = at.flag_values(FLAG).last()?;
    Some(match json::parse(value) {
        Ok(settings) if settings.is_object() => Layer::Inline(settings),
        _ => Layer::File(Location::own(at.resolve(value)?)),
    })
}

fn managed_folder(machine: &Machine) -> &'static str {
    match machine.os.as_str() {
        "windows" => r"C:\Program Files\ClaudeCode",
        "macos" => "/Library/Application Support/ClaudeCode",
        _ => "/etc/claude-code",
    }
}

/// The last word on one plugin.
pub struct Switch {
    pub on: bool,
    /// The file that has it.
    pub origin: String,
}

impl Switch {
    pub fn allows(&self) -> Result<(), NotLoaded> {
        if self.on {
            return Ok(());
        }
        Err(NotLoaded::disabled(format!("disabled in {}", self.origin)))
    }
}

/// The merged `enabledPlugins` tables.
#[derive(Default)]
pub struct Switches {
    by_id: BTreeMap<String, Switch>,
    /// Whether any file has such a table, or is broken and might.
    pub any_table: bool,
}

impl Switches {
    pub fn read(at: &Place) -> Self {
        let machine = at.machine;
        let mut switches = Self::default();
        for layer in layers(at) {
            match layer {
                Layer::Inline(settings) => switches.add(machine, FLAG, &settings),
                Layer::File(Location { path, reach }) => {
                    let settings = machine.read_json(&path, reach, &["/enabledPlugins"]);
                    switches.any_table |=
                        matches!(settings, Err(Fault::Broken(_) | Fault::Refused(_)));
                    if let Some(settings) = machine.or_warn(&path, settings) {
                        switches.add(machine, &path, &settings);
                    }
                }
            }
        }
        switches
    }

    fn add(&mut self, machine: &Machine, origin: &str, settings: &Value) {
        let table = &settings["enabledPlugins"];
        self.any_table |= !table.is_null();
        if !table.is_null() && !table.is_object() {
            machine.warn(format!(
                "{origin}: `enabledPlugins` is not an object; write {{\"name@marketplace\": true}}"
            ));
        }
        for (id, value) in table.as_object().into_iter().flatten() {
            if !value.is_boolean() && !value.is_array() {
                machine.warn(format!("{origin}: the switch of {id} is not a boolean; write true or false, without quotes"));
            }
            // A list holds version constraints, and means "on".
            let on = *value == true || value.is_array();
            self.by_id.insert(
                id.clone(),
                Switch {
                    on,
                    origin: origin.into(),
                },
            );
        }
    }

    pub fn get(&self, id: &str) -> Option<&Switch> {
        self.by_id.get(id)
    }

    /// For a plugin that is on unless it is switched off.
    pub fn allow(&self, id: &str) -> Result<(), NotLoaded> {
        self.get(id).map_or(Ok(()), Switch::allows)
    }

    pub fn enabled_ids(&self) -> impl Iterator<Item = &String> {
        self.by_id.iter().filter(|(_, it)| it.on).map(|(id, _)| id)
    }
}
