//! Evaluates a profile's probes: yes, no or unknown, with the facts behind it. Each file has one family of subjects.

mod catalog;
mod files;
mod finding;
pub mod launch;
mod program;
mod session;
pub mod sources;
mod tools;
mod values;

use std::cell::OnceCell;

pub use finding::Finding;

use crate::facts::Facts;
use crate::profile::{Probe, Profile, Test};

pub struct Prober<'a> {
    pub facts: &'a Facts<'a>,
    pub profile: &'a Profile,
    /// The profile's settings that have a value.
    pub settings: Vec<(String, String)>,
    named: Vec<OnceCell<Finding>>,
}

impl<'a> Prober<'a> {
    pub fn new(
        facts: &'a Facts<'a>,
        profile: &'a Profile,
        settings: Vec<(String, String)>,
    ) -> Self {
        Self {
            facts,
            profile,
            settings,
            named: vec![OnceCell::new(); profile.probes.len()],
        }
    }

    pub fn evaluate(&self, probe: &Probe) -> Finding {
        let each = |probes: &[Probe]| probes.iter().map(|probe| self.evaluate(probe)).collect();
        match probe {
            Probe::All(probes) => Finding::all(each(probes)),
            Probe::Any(probes) => Finding::any(each(probes)),
            Probe::Not(probe) => self.evaluate(probe).negated(),
            Probe::If(parts) => match (self.evaluate(&parts.0), &parts.2) {
                (condition, _) if condition.holds.is_none() => condition,
                (condition, _) if condition.holds == Some(true) => self.evaluate(&parts.1),
                (_, Some(otherwise)) => self.evaluate(otherwise),
                (condition, None) => condition.negated(),
            },
            Probe::Named(index) => self.named[*index]
                .get_or_init(|| self.evaluate(&self.profile.probes[*index].1))
                .clone(),
            Probe::Value(source, test) => self.value(source, test),
            Probe::File(path, test) => self.file(path, test),
            Probe::Tool(patterns) => {
                self.tool(patterns, |name, it| name.is_tool(it), "no tool is named")
            }
            Probe::Server(patterns) => self.tool(
                patterns,
                |name, it| name.is_from_server(it),
                "no tool comes from a server named",
            ),
            Probe::Skill(pattern, test) => self.skill(pattern, test),
            Probe::Plugin(pattern, test) => self.plugin(pattern, test),
            Probe::Program(names, test) => self.program(names, test),
            Probe::Spawn(agent) => self.spawn(agent),
            Probe::Nested(agent) => self.nested(agent),
            Probe::Environment(names) => self.environment(names),
            Probe::Agent(patterns) => self.agent(patterns),
        }
    }
}

fn contains(subject: &str, text: &str, needle: &str) -> Finding {
    let holds = text.contains(needle);
    Finding::new(
        holds,
        format!(
            "{subject} {} {needle}",
            if holds {
                "contains"
            } else {
                "does not contain"
            }
        ),
    )
}

fn versioned(subject: &str, version: Option<&str>, test: &Test) -> Finding {
    match (test, version) {
        (Test::Version(range), Some(version)) if let Some(holds) = range.contains(version) => {
            Finding::new(
                holds,
                format!(
                    "{subject} is version {version}, {} {}",
                    if holds { "within" } else { "outside" },
                    range.text
                ),
            )
        }
        _ => Finding::unknown(None, format!("{subject} has no version that can be read")),
    }
}
