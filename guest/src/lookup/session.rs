//! The `agent` and `environment` probes.

use super::{Finding, Prober};
use crate::model::{Capability, Need};
use crate::text;

impl Prober<'_> {
    pub(super) fn agent(&self, patterns: &[String]) -> Finding {
        let (detected, machine) = (&self.facts.detected, self.facts.machine);
        let unseen = (detected.agent_id().is_none() && machine.denies(Capability::Process))
            .then_some(Need::Process);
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

    pub(super) fn environment(&self, names: &[String]) -> Finding {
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
}
