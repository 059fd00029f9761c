//! The variables in which an agent names itself. They have no agreed grammar.

use crate::data::{AGENTS, Agent};
use crate::text;

pub struct Declared {
    pub variable: &'static str,
    /// `None` for a name that the table does not list.
    pub agent: Option<&'static Agent>,
    pub id: String,
    pub version: Option<String>,
    pub surface: Option<String>,
}

/// Reads `name`, `name@1.2`, `name/1.2`, `name_1-2_role` and `name_surface_agent`.
pub fn parse(variable: &'static str, value: &str) -> Option<Declared> {
    let value = Some(value.trim()).filter(|value| text::is_truthy(value))?;
    let is_version = |text: &str| text.starts_with(|c: char| c.is_ascii_digit());
    let (mut name, mut version, mut surface) = (value, None, None);
    if let Some((before, after)) = value
        .rsplit_once(['@', '/'])
        .filter(|(_, after)| is_version(after.trim_start_matches('v')))
    {
        (name, version) = (before, Some(after.into()));
    } else if let Some((before, middle)) = value
        .rsplit_once('_')
        .and_then(|(rest, _role)| rest.rsplit_once('_'))
    {
        if is_version(middle) {
            (name, version) = (before, Some(middle.replacen('-', ".", 2)));
        } else if listed(before).is_some() && listed(value).is_none() {
            (name, surface) = (before, Some(middle.into()));
        }
    }
    let agent = listed(name);
    let id = match agent {
        Some(agent) => agent.id.into(),
        None if variable != AGENTS.name_variable && variable != AGENTS.override_variable => {
            return None;
        }
        None if name.is_empty() || text::is_among(name, &["1", "true", "yes", "on"]) => {
            "unknown".into()
        }
        None => text::shorten(&text::printable(name), 64),
    };
    Some(Declared {
        variable,
        agent,
        id,
        version,
        surface,
    })
}

fn listed(name: &str) -> Option<&'static Agent> {
    let name = name.to_ascii_lowercase().replace(['_', ' '], "-");
    AGENTS
        .agents
        .iter()
        .find(|agent| agent.id == name || agent.aliases.contains(&name.as_str()))
}
