//! Lists what a profile would read, without reading it.

use crate::lookup::launch::launcher_of;
use crate::profile::{Check, Probe, Profile, Source, Test};

#[derive(PartialEq)]
pub struct Read {
    /// `variable`, `file`, `settings`, `instructions`, `prompt`, `tool`, `skill`, `plugin` or `program`.
    pub kind: &'static str,
    pub name: String,
    /// `presence`, `compared` or `shown`.
    pub access: &'static str,
}

#[derive(Default)]
struct Reads(Vec<Read>);

pub fn of(profile: &Profile) -> Vec<Read> {
    let mut reads = Reads::default();
    profile
        .probes
        .iter()
        .for_each(|(_, probe)| reads.probe(probe));
    profile
        .selection
        .overrides
        .iter()
        .for_each(|source| reads.source(source, "compared"));
    for provider in &profile.providers {
        reads.probe(&provider.when);
        for name in provider
            .load
            .iter()
            .flat_map(|load| super::check::placeholders(load))
        {
            reads.source(&Source::Env(name.into()), "shown");
        }
        for key in &provider.config {
            key.from.iter().for_each(|source| {
                reads.source(source, if key.secret { "presence" } else { "shown" })
            });
        }
        reads.checks(&provider.checks);
    }
    if let Some((file, field)) = profile.integration_override.clone() {
        reads.source(&Source::Markdown { file, field }, "compared");
    }
    profile
        .integrations
        .iter()
        .for_each(|integration| reads.add("skill", &integration.skill, "shown"));
    reads.checks(&profile.checks);
    reads.0
}

fn access(test: &Test) -> &'static str {
    match test {
        Test::Present => "presence",
        Test::Is(_) | Test::Contains(_) => "compared",
        Test::Version(_) => "shown",
    }
}

impl Reads {
    fn add(&mut self, kind: &'static str, name: &str, access: &'static str) {
        let read = Read {
            kind,
            name: name.into(),
            access,
        };
        if !self.0.contains(&read) {
            self.0.push(read);
        }
    }

    fn checks(&mut self, checks: &[Check]) {
        for check in checks {
            let hints = check.hints.iter().map(|(probe, _)| probe);
            check
                .when
                .iter()
                .chain([&check.require])
                .chain(hints)
                .for_each(|probe| self.probe(probe));
        }
    }

    fn source(&mut self, source: &Source, access: &'static str) {
        let kind = match source {
            Source::Setting(_) => return,
            Source::Env(_) => "variable",
            Source::Json { .. } | Source::Markdown { .. } => "file",
            Source::AgentSetting(_) => "settings",
            Source::Instruction(_) => "instructions",
            Source::PromptBlock { .. } => "prompt",
        };
        self.add(
            kind,
            &source.describe(),
            if source.is_secret() {
                "presence"
            } else {
                access
            },
        );
    }

    fn probe(&mut self, probe: &Probe) {
        match probe {
            Probe::All(probes) | Probe::Any(probes) => {
                probes.iter().for_each(|probe| self.probe(probe))
            }
            Probe::Not(probe) => self.probe(probe),
            Probe::If(parts) => [&parts.0, &parts.1]
                .into_iter()
                .chain(&parts.2)
                .for_each(|probe| self.probe(probe)),
            Probe::Value(source, test) => self.source(source, access(test)),
            Probe::File(path, test) => self.add("file", path, access(test)),
            Probe::Tool(names) => names
                .iter()
                .for_each(|name| self.add("tool", name, "presence")),
            Probe::Server(names) => names.iter().for_each(|name| {
                self.add("tool", &format!("any of the server {name}"), "presence")
            }),
            Probe::Skill(name, test) => self.add("skill", name, access(test)),
            Probe::Plugin(name, test) => self.add("plugin", name, access(test)),
            Probe::Program(names, test) => names
                .iter()
                .for_each(|name| self.add("program", name, access(test))),
            Probe::Spawn(agent) => {
                self.add("program", agent.command, "shown");
                for name in launcher_of(agent).login_variables {
                    self.add("variable", name, "presence");
                }
            }
            Probe::Nested(agent) => {
                for name in launcher_of(agent).nested_variables {
                    self.add("variable", name, "presence");
                }
            }
            Probe::Named(_) | Probe::Environment(_) | Probe::Agent(_) => {}
        }
    }
}
