//! The chosen provider's settings, and what to load.

use crate::lookup::Prober;
use crate::lookup::sources::Gap;
use crate::model::{Need, Readiness};
use crate::profile::{ConfigKey, Provider, sources_of};
use crate::secrets::{Exposure, WITHHELD};
use crate::text;
use crate::world::Machine;

pub fn fill(prober: &Prober, provider: &Provider, report: &mut Readiness) {
    let machine = prober.facts.machine;
    report.active_provider = Some(provider.id.clone());
    let load = provider.load.as_deref();
    report.load = load.map(|load| prober.as_shown(expand(machine, load)));
    for (name, key) in provider.config.iter() {
        match from_places(prober, name, key).map(|found| found.or_else(|| key.default.clone())) {
            Ok(Some(value)) => {
                let value = if key.is_path {
                    machine.expand_home(&value)
                } else {
                    value
                };
                report.config.insert(name.clone(), value.into());
            }
            Ok(None) if key.required => report.missing_config.push(name.clone()),
            Ok(None) => {}
            // A weaker place, or the default, would be a guess.
            Err(cause) => {
                machine.warn(format!("{name} is not reported, because {cause}"));
                report.missing_config.push(name.clone());
            }
        }
    }
    let is_needed = !report.missing_config.is_empty() || provider.config.is_empty();
    report.config_lookup = provider.lookup.clone().filter(|_| is_needed);
}

/// The value in the first place that has one. For a secret, the name of that place. The error is why a place
/// could not be seen.
fn from_places(prober: &Prober, name: &str, key: &ConfigKey) -> Result<Option<String>, String> {
    let is_secret = key.is_secret();
    let exposure = if is_secret {
        Exposure::Presence
    } else {
        Exposure::Shown
    };
    for source in sources_of(&key.from) {
        match prober.look_up(source, exposure) {
            Ok(_) if is_secret => return Ok(Some(source.to_string())),
            Ok(value) if value == WITHHELD => prober.facts.machine.warn(format!(
                "{source} is private or not plain text, so it is not reported as {name}"
            )),
            Ok(value) => return Ok(Some(value.trim().into())),
            // A caller who leaves out the prompt means it not to count.
            Err(Gap::Missing(_) | Gap::Unknown(Some(Need::Prompt), _)) => {}
            Err(Gap::Unknown(_, cause)) => return Err(cause),
        }
    }
    Ok(None)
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
