//! Tests every signal of the table against the world.

use super::ancestry::{Ancestor, program_name};
use super::declared::{self, Declared};
use crate::data::{AGENTS, Agent, Kind, Means, Signal};
use crate::model::{Aspect, Evidence, SignSource};
use crate::parse::{json, prompt};
use crate::world::{Fault, Machine};
use crate::{secrets, text};

/// A signal that matched.
pub struct Sighting {
    /// `None` for a signal of no agent.
    pub agent: Option<&'static Agent>,
    pub signal: &'static Signal,
    pub key: String,
    pub value: Option<String>,
    /// Why it does not count.
    pub overruled: Option<String>,
}

impl Sighting {
    pub fn is_of(&self, id: &str) -> bool {
        self.agent.is_some_and(|agent| agent.id == id)
    }

    pub fn shows(&self, meaning: Means) -> bool {
        self.overruled.is_none() && self.signal.means(meaning)
    }

    pub fn identifies(&self) -> bool {
        self.shows(Means::Identity) || self.shows(Means::Fallback)
    }

    pub fn evidence(&self, field: Aspect, supports: &str) -> Evidence {
        let source = match self.signal.kind {
            Kind::Env => SignSource::Env,
            Kind::Process | Kind::Script | Kind::Arg => SignSource::Process,
            Kind::Mcp => SignSource::Mcp,
            Kind::Hook => SignSource::Hook,
            Kind::Tool => SignSource::Tools,
            Kind::Prompt => SignSource::Prompt,
            Kind::File => SignSource::File,
        };
        Evidence {
            overruled: self.overruled.is_some(),
            note: self.overruled.clone(),
            ..super::evidence(source, &self.key, field, supports)
        }
    }
}

#[derive(Default)]
pub struct Sightings {
    pub all: Vec<Sighting>,
    pub declared: Vec<Declared>,
    /// Agents with a file signal that could not be tested.
    pub unseen: Vec<&'static Agent>,
}

pub fn collect(machine: &Machine, ancestors: &[Ancestor]) -> Sightings {
    let general = AGENTS.signals.iter().map(|signal| (None, signal));
    let own = AGENTS.agents.iter().flat_map(|agent| {
        agent
            .signals
            .iter()
            .map(move |signal| (Some(agent), signal))
    });
    let signals = general.chain(own);

    let naming = [AGENTS.name_variable, AGENTS.short_name_variable];
    let variables = signals
        .clone()
        .filter(|(_, signal)| signal.kind == Kind::Env)
        .map(|(_, signal)| signal.key);
    let names: Vec<&str> = naming.into_iter().chain(variables).collect();
    let mut values = machine.peek_vars(&names).unwrap_or_default().into_iter();

    let mut found = Sightings::default();
    for (variable, value) in naming.into_iter().zip(&mut values) {
        let value = secrets::scrub(&value.unwrap_or_default());
        found.declared.extend(
            declared::parse(variable, &value).inspect(|_| machine.note_var(variable, &value)),
        );
    }
    for (agent, signal) in signals {
        let mut add = |key: &str, value| {
            found.all.push(Sighting {
                agent,
                signal,
                key: key.into(),
                value,
                overruled: None,
            })
        };
        let own_processes = ancestors
            .iter()
            .filter(|it| agent.is_some_and(|agent| std::ptr::eq(agent, it.agent)));
        match signal.kind {
            Kind::Env => {
                if let Some(value) = values
                    .next()
                    .flatten()
                    .and_then(|value| variable(machine, signal, &value))
                {
                    add(signal.key, Some(value));
                }
            }
            Kind::Process | Kind::Script => {
                if let Some(ancestor) = own_processes
                    .clone()
                    .find(|it| std::ptr::eq(it.signal, signal))
                {
                    add(program_name(&ancestor.program), None);
                }
            }
            Kind::Arg => {
                if let Some(ancestor) = own_processes.clone().find(|it| it.has_flag(signal.key)) {
                    add(
                        &format!("{} {}", program_name(&ancestor.program), signal.key),
                        None,
                    );
                }
            }
            Kind::Mcp => {
                if let Some(client) = machine.mcp_client()
                    && let Some(name) = client["name"]
                        .as_str()
                        .filter(|name| text::glob(signal.key, name))
                {
                    add(name, json::text(&client["version"]).map(String::from));
                }
            }
            Kind::Hook => {
                if let Some(value) = machine
                    .hook_field(signal.key)
                    .filter(|it| accepts(signal.is, &it.replace('\\', "/")))
                {
                    add(signal.key, Some(value.into()));
                }
            }
            Kind::Tool => {
                if let Some(name) = machine
                    .tools()
                    .names
                    .iter()
                    .find(|name| text::glob(signal.key, name))
                {
                    add(name, None);
                }
            }
            Kind::Prompt if block_holds_word(machine, signal) => add(signal.key, None),
            Kind::Prompt => {}
            Kind::File => {
                match signal_path(machine, signal.key).map(|path| (machine.locate(&path), path)) {
                    Some((Ok(_), path)) => add(&path, None),
                    Some((Err(Fault::Denied), _)) => found.unseen.extend(agent),
                    _ => {}
                }
            }
        }
    }
    found
}

fn accepts(patterns: &[&str], value: &str) -> bool {
    if patterns.is_empty() {
        text::is_truthy(value)
    } else {
        text::glob_any(patterns, value.trim())
    }
}

/// A variable that does not match is not noted: a prompt string or a deployment name is nobody's business.
fn variable(machine: &Machine, signal: &Signal, value: &str) -> Option<String> {
    let second = || {
        signal.and_env.is_empty()
            || machine
                .var(signal.and_env)
                .is_some_and(|it| accepts(signal.and_is, &it))
    };
    (accepts(signal.is, value) && second()).then(|| {
        machine.note_var(signal.key, value);
        secrets::scrub(value.trim())
    })
}

fn block_holds_word(machine: &Machine, signal: &Signal) -> bool {
    let Some(prompt) = machine.peek_prompt() else {
        return false;
    };
    let blocks = prompt::blocks(prompt, signal.key);
    let mut words = blocks
        .iter()
        .flat_map(|block| block.split(|c: char| !c.is_ascii_alphanumeric()));
    let word = words.find(|word| text::is_among(word, signal.is));
    word.inspect(|word| {
        machine.note(|recording| recording.prompt(format!("<{0}>{word}</{0}>", signal.key)))
    })
    .is_some()
}

fn signal_path(machine: &Machine, key: &str) -> Option<String> {
    match key.strip_prefix("~session/") {
        Some(rest) => Some(machine.paths.join(&session_home(machine)?, rest)),
        None => machine.paths.absolute(key),
    }
}

/// The home of the virtual machine's session that holds the home or the working directory.
pub fn session_home(machine: &Machine) -> Option<String> {
    let session_of = |path: &str| {
        let mut folders = machine.paths.upwards(path);
        folders
            .find(|folder| machine.paths.parent(folder) == Some(AGENTS.session_homes))
            .map(String::from)
    };
    machine
        .home()
        .and_then(session_of)
        .or_else(|| session_of(&machine.cwd()?))
}
