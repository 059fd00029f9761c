//! Evaluates a profile's probes.

use core::cell::OnceCell;

use super::finding::Finding;
use crate::facts::Facts;
use crate::parse::tool_name;
use crate::plugins::{FoundSkill, LOADED};
use crate::prelude::*;
use crate::profile::{Probe, Profile, Source, Test};
use crate::report::Plugin;
use crate::secrets::{Exposure, WITHHELD};
use crate::spawn::{self, program};
use crate::text;
use crate::world::{Denied, Fault, Reach};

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
            Probe::Tool(patterns) => self.tool(patterns, tool_name::is_tool, "no tool is named"),
            Probe::Server(patterns) => self.tool(
                patterns,
                tool_name::is_from_server,
                "no tool comes from a server named",
            ),
            Probe::Skill(pattern, test) => self.skill(pattern, test),
            Probe::Plugin(pattern, test) => self.plugin(pattern, test),
            Probe::Program(names, test) => self.program(names, test),
            Probe::Spawn(target) => match spawn::judge(self.facts, target, None, None) {
                report if report.verdict == "unknown" => Finding::unknown(None, report.detail),
                report => Finding::new(report.verdict == "ok", report.detail),
            },
            Probe::Nested(target) => match spawn::nesting_marker(self.facts.machine, target) {
                Ok(Some(marker)) => Finding::new(true, format!("{marker} is set")),
                Ok(None) => Finding::new(
                    false,
                    format!("this is not inside a {} session", target.program),
                ),
                Err(Denied) => Finding::unknown(
                    Some("env"),
                    "nesting is not known, because variables are withheld".into(),
                ),
            },
            Probe::Environment(names) => {
                match (
                    self.facts.detected.report.environment,
                    self.facts.detected.environment_hidden_by,
                ) {
                    (environment, None) => Finding::new(
                        text::is_among(environment, names),
                        format!("the environment is {environment}"),
                    ),
                    (_, Some(need)) => Finding::unknown(
                        Some(need),
                        format!("the environment is not known, because {need} is withheld"),
                    ),
                }
            }
            Probe::Agent(patterns) => self.agent(patterns),
        }
    }

    fn agent(&self, patterns: &[String]) -> Finding {
        let (detected, machine) = (&self.facts.detected, self.facts.machine);
        let unseen =
            (detected.agent_id().is_none() && machine.denies("process")).then_some("process");
        match (
            detected.environment_hidden_by.or(unseen),
            detected.agent_id(),
        ) {
            (Some(need), _) => Finding::unknown(
                Some(need),
                format!("the agent is not known, because {need} is withheld"),
            ),
            (None, Some(id)) => Finding::new(
                patterns.iter().any(|it| text::glob(it, id)),
                format!("the agent is {id}"),
            ),
            (None, None) => Finding::new(false, "no agent is running".into()),
        }
    }

    fn value(&self, source: &Source, test: &Test) -> Finding {
        let exposure = match test {
            Test::Present => Exposure::Presence,
            Test::Is(values) => Exposure::Compared(values),
            Test::Contains(_) | Test::Version(_) => Exposure::Shown,
        };
        let subject = source.describe();
        let is_document = matches!(source, Source::Json { pointer, .. } if pointer.is_empty());
        let value = match self.facts.look_up(source, &self.settings, exposure) {
            Ok(value) => value,
            Err(gap) => return Finding::of(gap, format!("{subject} is not set")),
        };
        match test {
            Test::Present => Finding::new(
                true,
                format!(
                    "{subject} is {}",
                    if is_document { "valid JSON" } else { "set" }
                ),
            ),
            Test::Is(values) if text::is_among(&value, values) => {
                Finding::new(true, format!("{subject} is {value}"))
            }
            Test::Is(values) => Finding::new(
                false,
                format!("{subject} is not {}", text::list(values, "or")),
            ),
            _ if value == WITHHELD => Finding::unknown(
                None,
                format!("{subject} is private, so it can only be compared whole"),
            ),
            Test::Contains(needle) => contains(&subject, &value, needle),
            Test::Version(_) => versioned(&subject, Some(&value), test),
        }
    }

    fn file(&self, file: &str, test: &Test) -> Finding {
        let (facts, machine) = (self.facts, self.facts.machine);
        if file.starts_with("~/") {
            return match machine
                .home()
                .map(|_| machine.locate(&machine.expand_home(file)))
            {
                Some(Ok(_)) => Finding::new(true, format!("{file} exists")),
                Some(Err(fault)) => self.faulty(file, fault),
                None => Finding::unknown(
                    machine.denies("env").then_some("env"),
                    "the home folder is not known".into(),
                ),
            };
        }
        match (facts.project_files(file), test) {
            (Err(gap), _) => Finding::of(gap, Fault::Absent.describe(file)),
            (Ok(paths), Test::Contains(needle)) => {
                self.file_contains(file, &paths[0], Reach::Project, needle)
            }
            (Ok(paths), _) => match machine.locate_within(&paths[0], Reach::Project) {
                Ok(_) => Finding::new(true, format!("{} exists", paths[0])),
                Err(fault) => self.faulty(&paths[0], fault),
            },
        }
    }

    fn faulty(&self, path: &str, fault: Fault) -> Finding {
        Finding::of(
            self.facts.trouble(path, fault),
            Fault::Absent.describe(path),
        )
    }

    fn file_contains(&self, subject: &str, path: &str, reach: Reach, needle: &str) -> Finding {
        match self.facts.machine.peek_text(path, reach, None) {
            Err(fault) => self.faulty(path, fault),
            // Asked letter by letter, a search would spell out a secret.
            Ok(file) if reach == Reach::Project && self.facts.is_private(path, &file.real) => {
                Finding::unknown(
                    None,
                    format!("{subject} is private, so it cannot be searched"),
                )
            }
            Ok(file) => {
                if file.text.contains(needle) {
                    self.facts
                        .machine
                        .note(|recording| recording.excerpt(&file.real, needle.into()));
                }
                contains(subject, &file.text, needle)
            }
        }
    }

    fn tool(&self, patterns: &[String], matches: fn(&str, &str) -> bool, none: &str) -> Finding {
        let tools = self.facts.machine.tools();
        match tools
            .names
            .iter()
            .find(|name| patterns.iter().any(|pattern| matches(name, pattern)))
        {
            Some(name) => Finding::new(true, format!("the tool {name} is available")),
            None if tools.complete => {
                Finding::new(false, format!("{none} {}", text::list(patterns, "or")))
            }
            None => Finding::unknown(Some("tools"), "the tool list was not given".into()),
        }
    }

    fn unknown_catalog(&self) -> Option<Finding> {
        let need = self.facts.catalog().needs?;
        let cause = if need == "skills" {
            "the skill list was not given".into()
        } else {
            format!("{need} is withheld")
        };
        Some(Finding::unknown(
            Some(need),
            format!("what is loaded is not known, because {cause}"),
        ))
    }

    /// A pattern without a colon matches the skill in any plugin, or in none. A usable one comes first.
    pub fn find_skill(&self, pattern: &str) -> Option<&FoundSkill> {
        let skills = self.facts.catalog().skills.iter();
        let matching = skills.filter(|it| {
            text::glob(
                pattern,
                if pattern.contains(':') {
                    &it.skill.id
                } else {
                    it.bare_id()
                },
            )
        });
        matching.min_by_key(|it| it.fault.is_some())
    }

    fn skill(&self, pattern: &str, test: &Test) -> Finding {
        self.unknown_catalog().unwrap_or_else(|| {
            let Some(found) = self.find_skill(pattern) else {
                return Finding::new(false, format!("the skill {pattern} is not loaded"));
            };
            let subject = format!("the skill {}", found.skill.id);
            match (&found.fault, test, &found.skill.path) {
                (Some(fault), ..) => Finding::new(false, fault.clone()),
                (_, Test::Contains(needle), Some(path)) => {
                    self.file_contains(&subject, path, found.reach, needle)
                }
                (_, Test::Contains(_), None) => {
                    Finding::unknown(None, format!("the text of {subject} is not on this disk"))
                }
                (_, Test::Version(_), _) => {
                    versioned(&subject, found.skill.version.as_deref(), test)
                }
                _ => Finding::new(true, format!("{subject} is loaded")),
            }
        })
    }

    /// A pattern without `@` matches the plugin in any marketplace. A loaded one comes first.
    pub fn find_plugin(&self, pattern: &str) -> Option<&Plugin> {
        let plugins = self.facts.catalog().plugins.iter();
        let matching = plugins.filter(|it| {
            text::glob(
                pattern,
                if pattern.contains('@') {
                    &it.id
                } else {
                    &it.name
                },
            )
        });
        matching.min_by_key(|it| it.state != LOADED)
    }

    fn plugin(&self, pattern: &str, test: &Test) -> Finding {
        self.unknown_catalog()
            .unwrap_or_else(|| match (self.find_plugin(pattern), test) {
                (None, _) => Finding::new(false, format!("the plugin {pattern} is not installed")),
                (Some(it), _) if it.state != LOADED => Finding::new(
                    false,
                    format!("the plugin {} is {} ({})", it.id, it.state, it.reason),
                ),
                (Some(it), Test::Version(_)) => versioned(
                    &format!("the plugin {}", it.id),
                    it.version.as_deref(),
                    test,
                ),
                (Some(it), _) => Finding::new(true, format!("the plugin {} is loaded", it.id)),
            })
    }

    fn program(&self, names: &[String], test: &Test) -> Finding {
        let machine = self.facts.machine;
        let packages: Vec<&str> = names.iter().map(String::as_str).collect();
        match (
            names
                .iter()
                .find_map(|name| program::find(machine, name).transpose()),
            test,
        ) {
            (None, _) => Finding::new(false, format!("{} is not on PATH", text::list(names, "or"))),
            (Some(Err(need)), _) => Finding::unknown(
                Some(need),
                format!("programs cannot be found, because {need} is withheld"),
            ),
            (Some(Ok(found)), Test::Version(_)) => versioned(
                &found.path,
                found.version(machine, &packages).as_deref(),
                test,
            ),
            (Some(Ok(found)), _) => Finding::new(true, format!("{} is on PATH", found.path)),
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
