//! Sets aside the sightings that prove nothing: those that are imitated, stale or too weak.

use super::ancestry::Ancestor;
use super::sightings::{Sighting, Sightings};
use crate::data::{Agent, Grade, Kind, Means};

impl Sightings {
    /// `ancestors` is `None` when they are not known.
    pub fn weigh(&mut self, ancestors: Option<&[Ancestor]>, at_terminal: bool) {
        let identified = self.identified().into_iter();
        let found: Vec<&'static Agent> = identified.filter_map(Agent::find).collect();
        for agent in &found {
            self.overrule_imitated(agent);
        }
        if at_terminal {
            for agent in &found {
                self.overrule_for_a_person(agent, ancestors);
            }
        }
        self.overrule_lone_bystander();
        self.overrule_needless_fallbacks();
    }

    fn overrule_imitated(&mut self, imitator: &Agent) {
        if imitator.imitates.is_empty() || self.is_doubtful(imitator) {
            return;
        }
        let note = format!("{} sets it too", imitator.name);
        self.overrule(&note, |it| imitator.imitates.contains(&it.signal.key));
    }

    /// Variables outlive their session in editors and tmux, and so reach a person's terminal.
    fn overrule_for_a_person(&mut self, agent: &Agent, ancestors: Option<&[Ancestor]>) {
        if agent.hosts_terminals {
            self.overrule_agent(agent, "a person has a terminal within it");
        }
        if self
            .proof_of(agent.id)
            .any(|it| it.signal.kind != Kind::Env)
        {
            return;
        }

        let is_no_ancestor =
            ancestors.is_some_and(|all| all.iter().all(|it| it.agent.id != agent.id));
        let stale = "a person has the terminal, and the agent is no ancestor";
        if is_no_ancestor && agent.always_an_ancestor {
            self.overrule_agent(agent, stale);
        } else if is_no_ancestor {
            self.overrule(stale, |it| it.is_of(agent.id) && it.needs_ancestor());
        }
        if self.is_doubtful(agent) && self.showing(Means::Editor).next().is_some() {
            self.overrule_agent(agent, "an editor gives it to people's terminals");
        }
    }

    fn is_doubtful(&self, agent: &Agent) -> bool {
        self.grade(agent.id) == Some(Grade::FalsePositiveProne)
    }

    /// When the only agent in sight is known not to be the caller, the caller is one that has no signal here.
    fn overrule_lone_bystander(&mut self) {
        let bystander = self.showing(Means::NotCaller).find_map(|it| it.agent);
        if let Some(agent) = bystander.filter(|agent| self.identified() == [agent.id]) {
            self.overrule_agent(agent, "this hook's input is not in its form");
        }
    }

    fn overrule_needless_fallbacks(&mut self) {
        for index in 0..self.all.len() {
            let sighting = &self.all[index];
            if sighting.shows(Means::Fallback) && self.has_rival(sighting) {
                self.all[index].overruled = Some("another agent was found".into());
            }
        }
    }

    fn has_rival(&self, sighting: &Sighting) -> bool {
        self.identified().iter().any(|id| !sighting.concerns(id))
    }

    fn overrule_agent(&mut self, agent: &Agent, note: &'static str) {
        self.overrule(note, |it| it.is_of(agent.id));
        for declared in self.declared.extract_if(.., |it| it.id == agent.id) {
            self.withdrawn.push((declared, note));
        }
    }

    /// A sighting keeps the first reason that it is given.
    fn overrule(&mut self, note: &str, applies: impl Fn(&Sighting) -> bool) {
        for sighting in &mut self.all {
            if sighting.overruled.is_none() && applies(sighting) {
                sighting.overruled = Some(note.into());
            }
        }
    }
}
