//! The chosen provider's settings, and what to load.

use crate::lookup::Prober;
use crate::model::Readiness;
use crate::profile::{ConfigKey, Provider};
use crate::secrets::{Exposure, WITHHELD};
use crate::text;
use crate::world::Machine;

pub fn fill(prober: &Prober, provider: &Provider, report: &mut Readiness) {
    report.active_provider = Some(provider.id.clone());
    report.load = provider
        .load
        .as_deref()
        .map(|load| expand(prober.facts.machine, load));
    for key in &provider.config {
        match value(prober, key) {
            Some(value) => drop(report.config.insert(key.key.clone(), value.into())),
            None if key.required => report.missing_config.push(key.key.clone()),
            None => {}
        }
    }
    let is_needed = !report.missing_config.is_empty() || provider.config.is_empty();
    report.config_lookup = provider.lookup.clone().filter(|_| is_needed);
}

fn value(prober: &Prober, key: &ConfigKey) -> Option<String> {
    let machine = prober.facts.machine;
    let exposure = if key.secret {
        Exposure::Presence
    } else {
        Exposure::Shown
    };
    let found = key.from.iter().find_map(|source| {
        match prober
            .facts
            .look_up(source, &prober.settings, exposure)
            .ok()?
        {
            _ if key.secret => Some(source.describe()),
            value if value == WITHHELD => {
                machine.warn(format!(
                    "{} is private or not plain text, so it is not reported as {}",
                    source.describe(),
                    key.key
                ));
                None
            }
            value => Some(value.trim().into()),
        }
    });
    let value = found.or_else(|| key.default.clone())?;
    Some(if key.is_path {
        machine.expand_home(&value)
    } else {
        value
    })
}

/// The names in each `${NAME}`.
pub fn placeholders(template: &str) -> impl Iterator<Item = &str> {
    template
        .split("${")
        .skip(1)
        .filter_map(|rest| Some(rest.split_once('}')?.0))
        .filter(|name| text::is_identifier(name))
}

/// A variable that is unset or secret stays as it is written.
fn expand(machine: &Machine, template: &str) -> String {
    let mut parts = template.split("${");
    let start = String::from(parts.next().unwrap_or_default());
    parts.fold(start, |expanded, part| {
        let variable = part
            .split_once('}')
            .filter(|(name, _)| text::is_identifier(name));
        match variable.and_then(|(name, rest)| {
            Some((machine.var(name).filter(|value| value != WITHHELD)?, rest))
        }) {
            Some((value, rest)) => expanded + &value + rest,
            None => expanded + "${" + part,
        }
    })
}
