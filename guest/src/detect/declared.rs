//! The variables in which an agent names itself. They have no agreed grammar.

use super::evidence;
use crate::data::{AGENTS, Agent};
use crate::model::{Aspect, Evidence, SignSource};
use crate::text;

pub struct Declared {
    pub variable: &'static str,
    /// `None` for a name that the table does not list.
    pub agent: Option<&'static Agent>,
    pub id: String,
    pub version: Option<String>,
    pub surface: Option<String>,
}

impl Declared {
    pub fn evidence(&self) -> Evidence {
        evidence(SignSource::Env, self.variable, Aspect::Agent, &self.id)
    }
}

#[derive(Default)]
struct Parts<'a> {
    name: &'a str,
    version: Option<String>,
    surface: Option<String>,
}

pub fn parse(variable: &'static str, value: &str) -> Option<Declared> {
    let value = value.trim();
    if !text::is_truthy(value) {
        return None;
    }
    let parts = with_version(value)
        .or_else(|| with_role(value))
        .unwrap_or(Parts {
            name: value,
            ..Parts::default()
        });

    let agent = listed(parts.name);
    let id = match agent {
        Some(agent) => agent.id.into(),
        None if variable == AGENTS.short_name_variable => return None,
        None => unlisted_id(parts.name),
    };
    Some(Declared {
        variable,
        agent,
        id,
        version: parts.version,
        surface: parts.surface,
    })
}

/// `name@1.2`, `name/1.2` and `name/1.2/role`.
fn with_version(value: &str) -> Option<Parts<'_>> {
    ending_in_version(value).or_else(|| ending_in_version(value.rsplit_once('/')?.0))
}

fn ending_in_version(value: &str) -> Option<Parts<'_>> {
    let (name, version) = value.rsplit_once(['@', '/'])?;
    is_version(version.trim_start_matches('v')).then(|| Parts {
        name,
        version: Some(version.into()),
        surface: None,
    })
}

/// `name_1-2_role` and `name_surface_role`.
fn with_role(value: &str) -> Option<Parts<'_>> {
    let (rest, _role) = value.rsplit_once('_')?;
    let (name, middle) = rest.rsplit_once('_')?;
    let mut parts = Parts {
        name,
        ..Parts::default()
    };
    if is_version(middle) {
        parts.version = Some(middle.replacen('-', ".", 2));
    } else if listed(name).is_some() && listed(value).is_none() {
        parts.surface = Some(middle.into());
    } else {
        return None;
    }
    Some(parts)
}

fn is_version(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
}

fn listed(name: &str) -> Option<&'static Agent> {
    let name = name.to_ascii_lowercase().replace(['_', ' '], "-");
    AGENTS
        .agents
        .iter()
        .find(|agent| agent.id == name || agent.aliases.contains(&name.as_str()))
}

fn unlisted_id(name: &str) -> String {
    if name.is_empty() || text::is_among(name, &["1", "true", "yes", "on"]) {
        return "unknown".into();
    }
    text::shorten(&text::printable(name), 64)
}
