//! The probes of the detection: `agent`, `environment` and `os`.

use super::{Finding, Prober};
use crate::model::{Capability, Need};
use crate::text;

fn hidden(what: &str, need: Need) -> Finding {
    let cause = format!("the {what} is not known, because {need} is withheld");
    Finding::unknown(Some(need), cause)
}

impl Prober<'_> {
    pub(super) fn agent(&self, patterns: &[String]) -> Finding {
        let detected = &self.facts.detected;
        if let Some(need) = detected.environment_hidden_by {
            return hidden("agent", need);
        }
        match detected.agent_id() {
            Some(id) => {
                let fits = patterns.iter().any(|pattern| text::glob(pattern, id));
                Finding::new(fits, format!("the agent is {id}"))
            }
            None if self.facts.machine.denies(Capability::Process) => {
                hidden("agent", Need::Process)
            }
            None => Finding::new(false, "no agent is running".into()),
        }
    }

    pub(super) fn os(&self, names: &[String]) -> Finding {
        let os = &self.facts.machine.os;
        Finding::new(names.contains(os), format!("the system is {os}"))
    }

    pub(super) fn environment(&self, names: &[String]) -> Finding {
        let detected = &self.facts.detected;
        if let Some(need) = detected.environment_hidden_by {
            return hidden("environment", need);
        }
        let environment = detected.report.environment;
        let fits = text::is_among(environment, names);
        Finding::new(fits, format!("the environment is {environment}"))
    }
}
