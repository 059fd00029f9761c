//! Evaluates a profile's probes: yes, no or unknown, with the facts behind it. Each file has one family of subjects.

mod catalog;
mod files;
mod finding;
pub mod launch;
mod privacy;
mod program;
mod session;
pub mod sources;
mod tools;
mod values;

use std::cell::OnceCell;
use std::collections::BTreeMap;

pub use finding::Finding;

use crate::facts::Facts;
use crate::profile::{InlineProbe, Probe, Profile, Subject, Test};

pub struct Prober<'a> {
    pub facts: &'a Facts<'a>,
    pub profile: &'a Profile,
    /// The profile's settings that have a value.
    settings: BTreeMap<String, String>,
    named: Vec<OnceCell<Finding>>,
}

impl<'a> Prober<'a> {
    pub fn new(
        facts: &'a Facts<'a>,
        profile: &'a Profile,
        settings: BTreeMap<String, String>,
    ) -> Self {
        Self {
            facts,
            profile,
            settings,
            named: vec![OnceCell::new(); profile.probes.len()],
        }
    }

    pub fn evaluate(&self, probe: &Probe) -> Finding {
        match probe {
            Probe::Named(name) => self.named(name),
            Probe::Inline(inline) => self.inline(inline),
        }
    }

    /// Each is evaluated once.
    fn named(&self, name: &str) -> Finding {
        let probes = &self.profile.probes;
        let index = probes
            .position(name)
            .expect("the profile's rules saw to that");
        let evaluate = || self.evaluate(&probes[index].1);
        self.named[index].get_or_init(evaluate).clone()
    }

    fn conditional(&self, condition: &Probe, then: &Probe, otherwise: Option<&Probe>) -> Finding {
        let condition = self.evaluate(condition);
        match (condition.holds, otherwise) {
            (None, _) => condition,
            (Some(true), _) => self.evaluate(then),
            (Some(false), Some(otherwise)) => self.evaluate(otherwise),
            (Some(false), None) => condition.negated(),
        }
    }

    fn inline(&self, InlineProbe { subject, test }: &InlineProbe) -> Finding {
        let each = |probes: &[Probe]| probes.iter().map(|probe| self.evaluate(probe)).collect();
        match &subject.value {
            Subject::All(probes) => Finding::all(each(probes)),
            Subject::Any(probes) => Finding::any(each(probes)),
            Subject::Not(probe) => self.evaluate(probe).negated(),
            Subject::If {
                condition,
                then,
                otherwise,
            } => self.conditional(condition, then, otherwise.as_ref()),
            Subject::Env(_)
            | Subject::Setting(_)
            | Subject::Json { .. }
            | Subject::Markdown { .. }
            | Subject::AgentSetting(_)
            | Subject::Instruction(_)
            | Subject::PromptBlock { .. } => self.any_value(subject, test),
            Subject::File(path) => self.file(path, test),
            Subject::Tool(patterns) => {
                self.tool(patterns, |name, it| name.is_tool(it), "no tool is named")
            }
            Subject::Server(patterns) => self.tool(
                patterns,
                |name, it| name.is_from_server(it),
                "no tool comes from a server named",
            ),
            Subject::Skill(pattern) => self.skill(pattern, test),
            Subject::Plugin(pattern) => self.plugin(pattern, test),
            Subject::Program(names) => self.program(names, test),
            Subject::Spawn(agent) => self.spawn(agent),
            Subject::Nested(agent) => self.nested(agent),
            Subject::Environment(names) => self.environment(names),
            Subject::Agent(patterns) => self.agent(patterns),
        }
    }
}

fn contains(subject: &str, text: &str, needle: &str) -> Finding {
    let holds = text.contains(needle);
    let verb = if holds {
        "contains"
    } else {
        "does not contain"
    };
    Finding::new(holds, format!("{subject} {verb} {needle}"))
}

fn versioned(subject: &str, version: Option<&str>, test: &Test) -> Finding {
    if let (Test::Version(range), Some(version)) = (test, version)
        && let Some(holds) = range.contains(version)
    {
        let side = if holds { "within" } else { "outside" };
        return Finding::new(
            holds,
            format!("{subject} is version {version}, {side} {}", range.text),
        );
    }
    Finding::unknown(None, format!("{subject} has no version that can be read"))
}
