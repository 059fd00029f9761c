//! Sets aside the sightings that prove nothing: those that are imitated, stale or too weak.

use super::sightings::{Sighting, Sightings};
use crate::data::{Agent, Grade, Kind, Means};

impl Sightings {
    pub fn weigh(&mut self, ancestors_known: bool, at_terminal: bool) {
        let identified = self.identified().into_iter();
        let found: Vec<&'static Agent> = identified.filter_map(Agent::find).collect();
        for agent in &found {
            self.overrule_imitated(agent);
        }
        if at_terminal {
            for agent in &found {
                self.overrule_stale(agent, ancestors_known);
            }
        }
        self.overrule_needless_fallbacks();
    }

    fn overrule_imitated(&mut self, imitator: &Agent) {
        if imitator.imitates.is_empty() {
            return;
        }
        let note = format!("{} sets it too", imitator.name);
        self.overrule(&note, |it| imitator.imitates.contains(&it.signal.key));
    }

    /// Variables outlive their session in editors and tmux, and so reach a person's terminal.
    fn overrule_stale(&mut self, agent: &Agent, ancestors_known: bool) {
        let only_variables = self
            .proof_of(agent.id)
            .all(|it| it.signal.kind == Kind::Env);
        if !only_variables {
            return;
        }

        let in_editor = self.all.iter().any(|it| it.shows(Means::Editor));
        if agent.always_an_ancestor && ancestors_known {
            let note = "a person has the terminal, and the agent is no ancestor";
            self.overrule_agent(agent, note);
        } else if in_editor && self.grade(agent.id) == Some(Grade::FalsePositiveProne) {
            self.overrule_agent(agent, "an editor gives it to people's terminals");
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
