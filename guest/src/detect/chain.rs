//! Decides which sightings count, and puts the agents in order.

use std::cmp::Reverse;

use super::ancestry::Ancestor;
use super::sightings::{Sighting, Sightings};
use crate::data::{Agent, Grade, Kind, Means};

/// Agent ids, innermost first.
#[derive(Default)]
pub struct Chain {
    pub ids: Vec<String>,
    pub ordered: bool,
}

/// A client's own message proves that it is the one calling.
fn is_direct(sighting: &Sighting) -> bool {
    matches!(sighting.signal.kind, Kind::Mcp | Kind::Hook)
}

impl Sightings {
    /// Every agent that something still speaks for, in the table's order.
    pub fn identified(&self) -> Vec<&str> {
        let sighted = self
            .all
            .iter()
            .filter(|it| it.identifies())
            .filter_map(|it| Some(it.agent?.id));
        let mut ids = Vec::new();
        for id in sighted.chain(self.declared.iter().map(|it| it.id.as_str())) {
            if !ids.contains(&id) {
                ids.push(id);
            }
        }
        ids
    }

    /// The strongest grade among what identifies an agent.
    pub fn grade(&self, id: &str) -> Option<Grade> {
        let declared = self.declared.iter().filter(|it| it.id == id);
        let declared = declared.map(|it| {
            if it.agent.is_some() {
                Grade::VendorSource
            } else {
                Grade::PeerOnly
            }
        });
        self.all
            .iter()
            .filter(|it| it.is_of(id) && it.identifies())
            .map(|it| it.signal.grade)
            .chain(declared)
            .max()
    }

    fn overrule(&mut self, note: &str, applies: impl Fn(&Sighting) -> bool) {
        for sighting in self
            .all
            .iter_mut()
            .filter(|it| it.overruled.is_none() && applies(it))
        {
            sighting.overruled = Some(note.into());
        }
    }

    /// Sets aside what is imitated, stale or too weak. Gives the declarations that went with it.
    pub fn weigh(
        &mut self,
        ancestors_known: bool,
        at_terminal: bool,
    ) -> Vec<(super::declared::Declared, &'static str)> {
        let found: Vec<&'static Agent> = self
            .identified()
            .into_iter()
            .filter_map(Agent::find)
            .collect();
        for agent in found.iter().filter(|agent| !agent.imitates.is_empty()) {
            self.overrule(&format!("{} sets it too", agent.name), |it| {
                agent.imitates.contains(&it.signal.key)
            });
        }
        let in_editor = self.all.iter().any(|it| it.shows(Means::Editor));
        let mut stale = Vec::new();
        for agent in found.iter().filter(|_| at_terminal) {
            let mut proof = self
                .all
                .iter()
                .filter(|it| it.is_of(agent.id) && it.identifies());
            let note = match proof.all(|it| it.signal.kind == Kind::Env) {
                true if agent.always_an_ancestor && ancestors_known => {
                    "a person has the terminal, and the agent is no ancestor"
                }
                true if in_editor && self.grade(agent.id) == Some(Grade::FalsePositiveProne) => {
                    "an editor gives it to people's terminals"
                }
                _ => continue,
            };
            self.overrule(note, |it| it.is_of(agent.id));
            stale.extend(
                self.declared
                    .extract_if(.., |it| it.id == agent.id)
                    .map(|declared| (declared, note)),
            );
        }
        let is_other = |id: &str, of: &Sighting| {
            Agent::find(id).is_none_or(|it| !of.is_of(it.id) && !of.is_of(it.built_on))
        };
        for index in 0..self.all.len() {
            let sighting = &self.all[index];
            if sighting.shows(Means::Fallback)
                && self.identified().iter().any(|id| is_other(id, sighting))
            {
                self.all[index].overruled = Some("another agent was found".into());
            }
        }
        stale
    }

    pub fn chain(&self, ancestors: &[Ancestor]) -> Chain {
        let found = self.identified();
        let mut ids: Vec<&str> = Vec::new();
        let mut previous: Option<&Ancestor> = None;
        for ancestor in ancestors.iter().filter(|it| found.contains(&it.agent.id)) {
            if !previous.is_some_and(|it| {
                it.agent.id == ancestor.agent.id && it.depth + 1 == ancestor.depth
            }) {
                ids.push(ancestor.agent.id);
            }
            previous = Some(ancestor);
        }
        let by_ancestry = !ids.is_empty();
        // The last in the table is the most specific: an editor may pass on another agent's transcript.
        let caller = self
            .all
            .iter()
            .rev()
            .find(|it| it.identifies() && is_direct(it))
            .and_then(|it| it.agent);
        if let Some(caller) = caller.filter(|caller| ids.first() != Some(&caller.id)) {
            ids.insert(0, caller.id);
        }

        let is_variant =
            |id: &&str| Agent::find(id).is_some_and(|agent| !agent.built_on.is_empty());
        let (variants, mut unplaced): (Vec<&str>, _) = found
            .into_iter()
            .filter(|id| !ids.contains(id))
            .partition(is_variant);
        unplaced.sort_by_key(|id| Reverse(self.grade(id)));
        // An agent that would show as an ancestor, and does not, is beyond a sandbox's edge: outside all that do.
        let is_beyond = |id: &str| Agent::find(id).is_some_and(|agent| agent.always_an_ancestor);
        let mut ordered =
            by_ancestry && unplaced.len() <= 1 && unplaced.iter().all(|id| is_beyond(id));
        ids.extend(unplaced);

        for variant in variants.into_iter().filter_map(Agent::find) {
            match ids.iter().rposition(|id| *id == variant.built_on) {
                Some(outermost) => ids[outermost] = variant.id,
                None => {
                    ids.push(variant.id);
                    ordered = false;
                }
            }
        }
        Chain {
            ids: ids.into_iter().map(String::from).collect(),
            ordered,
        }
    }
}
