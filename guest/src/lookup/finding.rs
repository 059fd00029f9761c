//! Yes, no or unknown, with the facts behind it.

use super::sources::Gap;
use crate::model::Need;
use crate::text::{self, extend_new};

const MAX_DETAIL_CHARS: usize = 600;

#[derive(Clone)]
pub struct Finding {
    /// `None` is unknown.
    pub holds: Option<bool>,
    /// Statements of fact, which read the same whichever way the probe is turned.
    facts: Vec<String>,
    /// What would settle an unknown one.
    pub needs: Vec<Need>,
}

impl Finding {
    pub fn new(holds: bool, fact: String) -> Self {
        Self {
            holds: Some(holds),
            facts: vec![fact],
            needs: Vec::new(),
        }
    }

    pub fn unknown(need: Option<Need>, fact: String) -> Self {
        Self {
            holds: None,
            facts: vec![fact],
            needs: need.into_iter().collect(),
        }
    }

    /// `absent` is the fact for a plain absence.
    pub fn of(gap: Gap, absent: String) -> Self {
        match gap {
            Gap::Missing(cause) => Self::new(false, cause.unwrap_or(absent)),
            Gap::Unknown(need, cause) => Self::unknown(need, cause),
        }
    }

    pub fn negated(self) -> Self {
        Self {
            holds: self.holds.map(|holds| !holds),
            ..self
        }
    }

    pub fn all(findings: Vec<Self>) -> Self {
        let has = |holds| findings.iter().any(|finding| finding.holds == holds);
        let holds = [Some(false), None]
            .into_iter()
            .find(|&holds| has(holds))
            .unwrap_or(Some(true));
        let mut combined = Self {
            holds,
            facts: Vec::new(),
            needs: Vec::new(),
        };
        for finding in findings
            .into_iter()
            .filter(|finding| finding.holds == holds)
        {
            extend_new(&mut combined.facts, finding.facts);
            extend_new(&mut combined.needs, finding.needs);
        }
        combined
    }

    pub fn any(findings: Vec<Self>) -> Self {
        Self::all(findings.into_iter().map(Self::negated).collect()).negated()
    }

    /// The same finding, with the facts of `context` before its own.
    pub fn after(self, context: Self) -> Self {
        let mut facts = context.facts;
        extend_new(&mut facts, self.facts);
        Self { facts, ..self }
    }

    pub fn detail(&self) -> String {
        text::shorten(&self.facts.join("; "), MAX_DETAIL_CHARS)
    }
}
