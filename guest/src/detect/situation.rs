//! Fills in the report once the chain is known: the agent's details, the role, who is watching and how to ask.

use super::evidence;
use super::sightings::{Sighting, Sightings};
use crate::data::{AGENTS, Agent, Grade, Kind, Means};
use crate::model::{
    self, Aspect, Capability, Channel, Confidence, Detection, Network, Role, SignSource,
};
use crate::text;
use crate::world::Machine;

const ROLES: [(Means, Role); 3] = [
    (Means::Hook, Role::Hook),
    (Means::McpServer, Role::McpServer),
    (Means::Shell, Role::Shell),
];

pub struct Situation<'a> {
    pub machine: &'a Machine<'a>,
    pub sightings: &'a Sightings,
    pub chain: &'a [String],
    pub at_terminal: bool,
}

/// Whether a sighting speaks of the agent `id`, or of the one that it is built on.
pub fn concerns(sighting: &Sighting, id: &str) -> bool {
    sighting.is_of(id) || Agent::find(id).is_some_and(|agent| sighting.is_of(agent.built_on))
}

impl Situation<'_> {
    fn showing(&self, meaning: Means) -> impl Iterator<Item = &Sighting> {
        self.sightings
            .all
            .iter()
            .filter(move |it| it.shows(meaning))
    }

    pub fn of_innermost(&self, meaning: Means) -> Option<&Sighting> {
        self.showing(meaning)
            .find(|it| self.chain.first().is_some_and(|id| concerns(it, id)))
    }

    fn of_any(&self, meaning: Means) -> Option<&Sighting> {
        self.showing(meaning)
            .find(|it| it.agent.is_none() || self.chain.iter().any(|id| concerns(it, id)))
    }

    /// Sets every field but the chain, and adds the evidence for each.
    pub fn describe(&self, report: &mut Detection) {
        report.agent = self.chain.first().map(|id| self.agent(id));
        let mut cite = |sighting: Option<&Sighting>, field, supports| {
            report
                .evidence
                .extend(sighting.map(|it| it.evidence(field, supports)));
            sighting.is_some()
        };
        let own_environment = self
            .chain
            .iter()
            .filter_map(|id| Agent::find(id))
            .find(|it| !it.environment.is_empty());
        report.environment = match own_environment {
            Some(agent) => agent.environment,
            None if cite(
                self.of_any(Means::Desktop),
                Aspect::Environment,
                AGENTS.desktop_environment,
            ) =>
            {
                AGENTS.desktop_environment
            }
            None => AGENTS.default_environment,
        };
        report.network = cite(self.of_any(Means::Offline), Aspect::Network, "disabled")
            .then_some(Network::Disabled);
        let is_ci = cite(self.of_any(Means::Ci), Aspect::Ci, "true");
        report.ci = (!self.machine.denies(Capability::Env)).then_some(is_ci);
        report.attended = if cite(self.of_any(Means::Unattended), Aspect::Attended, "false")
            || is_ci && self.chain.is_empty()
        {
            Some(false)
        } else {
            (cite(self.of_any(Means::Attended), Aspect::Attended, "true")
                || self.chain.is_empty() && self.at_terminal)
                .then_some(true)
        };
        self.role(report);
        report.ask = self.channel(report);
    }

    fn agent(&self, id: &str) -> model::Agent {
        let listed = Agent::find(id);
        let is_own = |declared: &&super::declared::Declared| {
            declared.id == id || listed.is_some_and(|it| it.built_on == declared.id)
        };
        let declared = self.sightings.declared.iter().find(is_own);
        let value = |meaning| self.of_innermost(meaning).and_then(|it| it.value.clone());
        let told_version = self
            .of_innermost(Means::Version)
            .filter(|it| it.signal.kind != Kind::Env);
        let version = told_version
            .and_then(|it| it.value.clone())
            .or_else(|| declared?.version.clone());
        let short = |value: Option<String>| value.map(|value| text::shorten(&value, 128));
        model::Agent {
            id: id.into(),
            name: listed.map_or(id, |agent| agent.name).into(),
            version: short(version.or_else(|| value(Means::Version))),
            session_id: short(
                self.machine
                    .hook_field("session_id")
                    .map(String::from)
                    .or_else(|| value(Means::Session)),
            ),
            surface: short(value(Means::Surface).or_else(|| declared?.surface.clone())),
            confidence: match self.sightings.grade(id) {
                Some(Grade::VendorSource) | None => Confidence::High,
                Some(Grade::PeerOnly) => Confidence::Medium,
                Some(Grade::FalsePositiveProne) => Confidence::Low,
            },
        }
    }

    fn role(&self, report: &mut Detection) {
        let by_signal = |sighting: &Sighting| {
            let is_relevant = sighting.agent.is_none()
                || self.chain.first().is_some_and(|id| concerns(sighting, id));
            let (_, role) = ROLES
                .into_iter()
                .find(|(meaning, _)| is_relevant && sighting.shows(*meaning))?;
            Some((role, sighting.evidence(Aspect::Role, role.id())))
        };
        let found = if let Some(client) = self.machine.mcp_client() {
            Some((
                Role::McpServer,
                evidence(
                    SignSource::Mcp,
                    client["name"].as_str().unwrap_or_default(),
                    Aspect::Role,
                    "mcp-server",
                ),
            ))
        } else if self.machine.peek_hook_input().is_some() {
            Some((
                Role::Hook,
                evidence(
                    SignSource::Hook,
                    self.machine
                        .hook_field("hook_event_name")
                        .unwrap_or("input"),
                    Aspect::Role,
                    "hook",
                ),
            ))
        } else {
            self.sightings.all.iter().find_map(by_signal)
        };
        report.role = found.as_ref().map(|(role, _)| *role);
        report.evidence.extend(found.map(|(_, evidence)| evidence));
    }

    fn channel(&self, report: &mut Detection) -> Channel {
        if report.attended == Some(false) {
            return Channel::None;
        }
        let declared = self
            .machine
            .mcp_client()
            .and_then(|client| client["capabilities"]["elicitation"].as_object());
        if declared.is_some_and(|modes| modes.is_empty() || modes.contains_key("form")) {
            let hides_forms = self.of_innermost(Means::NoForms);
            report
                .evidence
                .extend(hides_forms.map(|it| it.evidence(Aspect::Ask, "model")));
            let innermost = self.chain.first().and_then(|id| Agent::find(id));
            if hides_forms.is_none() && innermost.is_none_or(|agent| agent.shows_forms) {
                report.evidence.push(evidence(
                    SignSource::Mcp,
                    "elicitation",
                    Aspect::Ask,
                    "elicitation",
                ));
                return Channel::Elicitation;
            }
        }
        if report.agent.is_some() || report.role.is_some() {
            return Channel::Model;
        }
        report.evidence.extend(self.at_terminal.then(|| {
            evidence(
                SignSource::Terminal,
                "controlling terminal",
                Aspect::Ask,
                "terminal",
            )
        }));
        if self.at_terminal {
            Channel::Terminal
        } else {
            Channel::None
        }
    }
}
