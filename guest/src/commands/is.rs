//! `is`: one yes or no about where the caller runs.

use crate::data::AGENTS;
use crate::facts::Facts;
use crate::model::{Error, Identity, Result};
use crate::text;

/// `what` is `agent`, `ci`, an environment or an agent's id.
pub fn is(facts: &Facts, what: &str) -> Result<Identity> {
    let report = &facts.detected.report;
    let is_innermost = |name| {
        let innermost = report.chain.first();
        innermost.is_some_and(|id| id.eq_ignore_ascii_case(name))
    };
    let holds = match what.to_ascii_lowercase().as_str() {
        "agent" => report.agent.is_some(),
        "ci" => report.ci == Some(true),
        name => name == report.environment || is_innermost(what),
    };
    if !holds {
        refuse_near_miss(what)?;
    }
    Ok(Identity {
        what: what.into(),
        is: holds,
        // A no is only as good as what could be seen.
        warnings: if holds {
            Vec::new()
        } else {
            report.warnings.clone()
        },
    })
}

/// Agent ids are an open set, so only a near miss is a mistake.
fn refuse_near_miss(what: &str) -> Result<()> {
    let known = [&["agent", "ci"][..], &AGENTS.ids(), &AGENTS.environments()].concat();
    if !text::is_among(what, &known) && text::closest(what, &known).is_some() {
        return Err(Error::unknown("agent or environment", what, &known));
    }
    Ok(())
}
