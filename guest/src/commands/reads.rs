//! Lists what a profile would read, without reading it.

use std::collections::BTreeSet;

use super::check::placeholders;
use crate::lookup::launch::launcher_of;
use crate::model::{OutlinedRead, closed_set};
use crate::profile::{
    Check, InlineProbe, Probe, Profile, Provider, Source, Subject, Switch, Test, sources_of,
};

closed_set! {
    enum Kind {
        Variable = "variable",
        File = "file",
        Settings = "settings",
        Instructions = "instructions",
        Prompt = "prompt",
        Tool = "tool",
        Skill = "skill",
        Plugin = "plugin",
        Program = "program",
    }
}

closed_set! {
    /// How much of what is read can reach a report.
    enum Access {
        Presence = "presence",
        Compared = "compared",
        Shown = "shown",
    }
}

/// Each read once, in the order of the profile.
pub fn of(profile: &Profile) -> Vec<OutlinedRead> {
    let mut reads = Reads::default();
    for probe in profile.probes.values() {
        reads.probe(probe);
    }
    for source in sources_of(&profile.selection.overrides) {
        reads.source(source, Access::Compared);
    }
    for provider in &profile.providers {
        reads.provider(provider);
    }
    if let Some(Switch { file, field }) = profile.routing.switch.as_deref() {
        reads.source(Source::Markdown { file, field }, Access::Compared);
    }
    for integration in &profile.integrations {
        reads.add(Kind::Skill, integration.skill(), Access::Shown);
    }
    reads.checks(&profile.checks);
    reads.listed
}

#[derive(Default)]
struct Reads {
    listed: Vec<OutlinedRead>,
    seen: BTreeSet<(Kind, String, Access)>,
}

impl Reads {
    fn add(&mut self, kind: Kind, name: impl ToString, access: Access) {
        if self.seen.insert((kind, name.to_string(), access)) {
            self.listed.push(OutlinedRead {
                kind: kind.to_string(),
                name: name.to_string(),
                access: access.to_string(),
            });
        }
    }

    fn add_each(&mut self, kind: Kind, names: impl IntoIterator<Item: ToString>, access: Access) {
        for name in names {
            self.add(kind, name, access);
        }
    }

    fn provider(&mut self, provider: &Provider) {
        self.probe(&provider.when);
        for name in provider.load.iter().flat_map(|load| placeholders(load)) {
            self.source(Source::Env(name), Access::Shown);
        }
        for key in provider.config.values() {
            let access = if key.is_secret() {
                Access::Presence
            } else {
                Access::Shown
            };
            sources_of(&key.from).for_each(|source| self.source(source, access));
        }
        self.checks(&provider.checks);
    }

    fn checks(&mut self, checks: &[Check]) {
        for probe in checks.iter().flat_map(Check::probes) {
            self.probe(probe);
        }
    }

    fn source(&mut self, source: Source, access: Access) {
        let kind = match source {
            Source::Setting(_) => return,
            Source::Env(_) => Kind::Variable,
            Source::Json { .. } | Source::Markdown { .. } => Kind::File,
            Source::AgentSetting(_) => Kind::Settings,
            Source::Instruction(_) => Kind::Instructions,
            Source::PromptBlock { .. } => Kind::Prompt,
        };
        let access = if source.is_secret() {
            Access::Presence
        } else {
            access
        };
        self.add(kind, source, access);
    }

    fn probe(&mut self, probe: &Probe) {
        if let Probe::Inline(inline) = probe {
            self.inline(inline);
        }
    }

    fn inline(&mut self, InlineProbe { subject, test }: &InlineProbe) {
        let access = match test.value {
            Test::Present => Access::Presence,
            Test::Is(_) | Test::Contains(_) => Access::Compared,
            Test::Version(_) => Access::Shown,
        };
        match &subject.value {
            Subject::File(path) => self.add(Kind::File, path, access),
            Subject::Tool(names) => self.add_each(Kind::Tool, names, access),
            Subject::Server(names) => {
                let tools = names.iter().map(|name| format!("any of the server {name}"));
                self.add_each(Kind::Tool, tools, access);
            }
            Subject::Skill(name) => self.add(Kind::Skill, name, access),
            Subject::Plugin(name) => self.add(Kind::Plugin, name, access),
            Subject::Program(names) => self.add_each(Kind::Program, names, access),
            Subject::Spawn(agent) => {
                self.add(Kind::Program, agent.command, Access::Shown);
                self.add_each(Kind::Variable, launcher_of(agent).login_variables, access);
            }
            Subject::Nested(agent) => {
                self.add_each(Kind::Variable, launcher_of(agent).nested_variables, access)
            }
            // The rest combine probes, hold values, or look only at the detection.
            _ => {
                subject
                    .parts()
                    .into_iter()
                    .for_each(|part| self.probe(part));
                subject
                    .sources()
                    .for_each(|source| self.source(source, access));
            }
        }
    }
}
