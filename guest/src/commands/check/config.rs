//! The chosen provider's settings, and what to load.

use crate::lookup::Prober;
use crate::model::Readiness;
use crate::profile::{ConfigKey, Provider, sources_of};
use crate::secrets::{Exposure, WITHHELD};
use crate::text;
use crate::world::Machine;

pub fn fill(prober: &Prober, provider: &Provider, report: &mut Readiness) {
    report.active_provider = Some(provider.id.clone());
    report.load = provider
        .load
        .as_deref()
        .map(|load| expand(prober.facts.machine, load));
    for (name, key) in provider.config.iter() {
        let value = from_places(prober, name, key).or_else(|| key.default.clone());
        match value {
            Some(mut value) => {
                if key.is_path {
                    value = prober.facts.machine.expand_home(&value);
                }
                report.config.insert(name.clone(), value.into());
            }
            None if key.required => report.missing_config.push(name.clone()),
            None => {}
        }
    }
    let is_needed = !report.missing_config.is_empty() || provider.config.is_empty();
    report.config_lookup = provider.lookup.clone().filter(|_| is_needed);
}

/// The value in the first place that has one. For a secret, the name of that place.
fn from_places(prober: &Prober, name: &str, key: &ConfigKey) -> Option<String> {
    let is_secret = key.is_secret();
    let exposure = if is_secret {
        Exposure::Presence
    } else {
        Exposure::Shown
    };
    for source in sources_of(&key.from) {
        match prober.look_up(source, exposure) {
            Ok(_) if is_secret => return Some(source.to_string()),
            Ok(value) if value == WITHHELD => prober.facts.machine.warn(format!(
                "{source} is private or not plain text, so it is not reported as {name}"
            )),
            Ok(value) => return Some(value.trim().into()),
            Err(_) => {}
        }
    }
    None
}

/// The name in `NAME}rest`, and the rest.
fn placeholder(after_opening: &str) -> Option<(&str, &str)> {
    let parts = after_opening.split_once('}');
    parts.filter(|(name, _)| text::is_identifier(name))
}

/// The names in each `${NAME}`.
pub fn placeholders(template: &str) -> impl Iterator<Item = &str> {
    let parts = template.split("${").skip(1);
    parts.filter_map(placeholder).map(|(name, _)| name)
}

/// A variable that is unset or secret stays as it is written.
fn expand(machine: &Machine, template: &str) -> String {
    let mut parts = template.split("${");
    let mut expanded = String::from(parts.next().unwrap_or_default());
    for part in parts {
        if let Some((name, rest)) = placeholder(part)
            && let Some(value) = machine.var(name).filter(|value| value != WITHHELD)
        {
            expanded.extend([&value, rest]);
        } else {
            expanded.extend(["${", part]);
        }
    }
    expanded
}
