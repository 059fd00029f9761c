//! Picks exactly one provider: the caller's answer, the user's override, the only one found, or else by a question.

use crate::commands::ask;
use crate::lookup::sources::Gap;
use crate::lookup::{Finding, Prober};
use crate::model::{Choice, Inquiry, Need, Question, Request, Result};
use crate::profile::{Provider, sources_of};
use crate::secrets::Exposure;
use crate::text;
use crate::world::host::Host;

pub const QUESTION_ID: &str = "provider";

pub struct Selected<'a> {
    /// Every provider that was found.
    pub candidates: Vec<&'a Provider>,
    pub decision: Decision<'a>,
}

pub struct Decision<'a> {
    pub provider: Option<&'a Provider>,
    pub question: Option<Question>,
    /// Whether there is exactly one provider to go on with.
    pub finding: Finding,
}

impl Decision<'_> {
    fn without_provider(finding: Finding) -> Self {
        Self {
            provider: None,
            question: None,
            finding,
        }
    }
}

/// A provider, with the finding of its `when`.
struct Sought<'a> {
    provider: &'a Provider,
    finding: Finding,
}

impl<'a> Sought<'a> {
    fn chosen(&self) -> Decision<'a> {
        Decision {
            provider: Some(self.provider),
            question: None,
            finding: self.finding.clone(),
        }
    }

    fn chosen_because(&self, reason: String) -> Decision<'a> {
        Decision {
            finding: self.finding.clone().after(Finding::new(true, reason)),
            ..self.chosen()
        }
    }
}

pub fn select<'a>(prober: &Prober<'a>, host: &dyn Host, request: &Request) -> Result<Selected<'a>> {
    let seek = |provider: &'a Provider| Sought {
        provider,
        finding: prober.evaluate(&provider.when),
    };
    let selector = Selector {
        prober,
        sought: prober.profile.providers.iter().map(seek).collect(),
    };
    let is_answered = request.answers.iter().any(|(id, _)| id == QUESTION_ID);
    let decision = match selector.decide(is_answered) {
        Some(decision) => decision,
        None => selector.ask(host, request)?,
    };
    Ok(Selected {
        candidates: selector.found().map(|found| found.provider).collect(),
        decision,
    })
}

struct Selector<'p, 'a> {
    prober: &'p Prober<'a>,
    /// In the profile's order.
    sought: Vec<Sought<'a>>,
}

impl<'a> Selector<'_, 'a> {
    /// The rules, the strongest first. `None` leaves it to the question, and so to an answer that was given.
    fn decide(&self, is_answered: bool) -> Option<Decision<'a>> {
        if self.found().next().is_none() {
            return Some(self.none_found());
        }
        if is_answered {
            return None;
        }
        self.by_override()
            .or_else(|| self.with_hidden_rival())
            .or_else(|| self.only_one_found())
    }

    fn found(&self) -> impl Iterator<Item = &Sought<'a>> {
        self.sought
            .iter()
            .filter(|it| it.finding.holds == Some(true))
    }

    fn found_by_id(&self, id: &str) -> Option<&Sought<'a>> {
        self.found()
            .find(|it| it.provider.id.eq_ignore_ascii_case(id))
    }

    fn none_found(&self) -> Decision<'a> {
        let findings = self.sought.iter().map(|it| it.finding.clone());
        Decision::without_provider(Finding::any(findings.collect()))
    }

    /// The first override that names a provider which was found.
    fn by_override(&self) -> Option<Decision<'a>> {
        let (prober, machine) = (self.prober, self.prober.facts.machine);
        let ids: Vec<String> = self
            .sought
            .iter()
            .map(|it| it.provider.id.clone())
            .collect();
        for source in sources_of(&prober.profile.selection.overrides) {
            let named = match prober.look_up(source, Exposure::Compared(&ids)) {
                Ok(named) => named,
                Err(Gap::Unknown(Some(need @ (Need::Env | Need::Fs)), cause)) => {
                    let matters = self.found().count() > 1;
                    let unseen = Finding::unknown(Some(need), cause);
                    return matters.then(|| Decision::without_provider(unseen));
                }
                Err(_) => continue,
            };
            if let Some(found) = self.found_by_id(&named) {
                return Some(found.chosen_because(format!("{source} names {}", found.provider.id)));
            }
            machine.warn(if text::is_among(&named, &ids) {
                format!("{source} names {named}, which is not available here")
            } else {
                format!("{source} names no provider; use {}", text::list(&ids, "or"))
            });
        }
        None
    }

    /// A withheld capability may hide a rival. Context that was merely not given is the caller's own choice.
    fn with_hidden_rival(&self) -> Option<Decision<'a>> {
        let findings = self.sought.iter().map(|it| &it.finding);
        let doubt = Finding::all(findings.filter(|it| it.holds.is_none()).cloned().collect());
        if doubt.needs.iter().any(|need| need.is_withheld()) {
            return Some(Decision::without_provider(doubt));
        }
        if doubt.holds.is_none() {
            let warning = format!("there may be other providers: {}", doubt.detail());
            self.prober.facts.machine.warn(warning);
        }
        None
    }

    fn only_one_found(&self) -> Option<Decision<'a>> {
        let mut found = self.found();
        let first = found.next()?;
        found.next().is_none().then(|| first.chosen())
    }

    fn ask(&self, host: &dyn Host, request: &Request) -> Result<Decision<'a>> {
        let response = ask::put(self.prober.facts, host, self.inquiry(), None, request)?;
        if let Some(id) = response.answer
            && let Some(found) = self.found_by_id(&id)
        {
            return Ok(found.chosen_because(format!("the user chose {id}")));
        }
        let ids: Vec<&String> = self.found().map(|it| &it.provider.id).collect();
        let cause = format!(
            "{} are available, and one must be chosen",
            text::list(&ids, "and")
        );
        Ok(Decision {
            provider: None,
            question: response.question,
            finding: Finding::unknown(None, cause),
        })
    }

    fn inquiry(&self) -> Inquiry {
        let profile = self.prober.profile;
        let choice = |Sought { provider, .. }: &Sought| Choice {
            id: provider.id.clone(),
            label: provider.label.as_ref().unwrap_or(&provider.id).clone(),
            description: provider.description.clone(),
        };
        let default_text = || format!("Which provider should {} use?", profile.name);
        Inquiry {
            id: QUESTION_ID.into(),
            text: profile
                .selection
                .question
                .clone()
                .unwrap_or_else(default_text),
            choices: self.found().map(choice).collect(),
            default_choice: None,
        }
    }
}
