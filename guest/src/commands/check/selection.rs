//! Picks exactly one provider: the caller's answer, the user's override, the first or only one found, or else
//! by a question.

use std::cell::OnceCell;

use crate::commands::ask;
use crate::lookup::sources::Gap;
use crate::lookup::{Finding, Prober};
use crate::model::{Choice, Inquiry, Need, PassedOver, Question, Request, Result};
use crate::profile::{Pick, Provider, Source, sources_of};
use crate::secrets::Exposure;
use crate::text;
use crate::world::host::Host;

pub const QUESTION_ID: &str = "provider";

pub struct Selected<'a> {
    /// Every provider that was found.
    pub candidates: Vec<&'a Provider>,
    pub passed_over: Option<PassedOver>,
    /// The providers that a list of tools could still show, beside the only one that was found.
    pub unchecked: Vec<String>,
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
        passed_over: OnceCell::new(),
        unchecked: OnceCell::new(),
    };
    let is_answered = request.answers.iter().any(|(id, _)| id == QUESTION_ID);
    let decision = match selector.decide(is_answered) {
        Some(decision) => decision,
        None => selector.ask(host, request)?,
    };
    Ok(Selected {
        candidates: selector.found().map(|found| found.provider).collect(),
        passed_over: selector.passed_over.get().cloned(),
        unchecked: selector.unchecked.get().cloned().unwrap_or_default(),
        decision,
    })
}

struct Selector<'p, 'a> {
    prober: &'p Prober<'a>,
    /// In the profile's order.
    sought: Vec<Sought<'a>>,
    passed_over: OnceCell<PassedOver>,
    unchecked: OnceCell<Vec<String>>,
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
            .or_else(|| match self.prober.profile.selection.pick {
                Pick::First => self.first_found(),
                Pick::Ask => self.with_hidden_rival().or_else(|| self.only_one_found()),
            })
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

    /// The first override that names a provider which is, or may be, there.
    fn by_override(&self) -> Option<Decision<'a>> {
        let ids: Vec<String> = self
            .sought
            .iter()
            .map(|it| it.provider.id.clone())
            .collect();
        for source in sources_of(&self.prober.profile.selection.overrides) {
            match self.prober.look_up(source, Exposure::Compared(&ids)) {
                Ok(named) if let Some(decision) = self.named_by(source, &named, &ids) => {
                    return Some(decision);
                }
                Err(Gap::Unknown(need, cause)) if self.is_worth_waiting_for(source, need) => {
                    return Some(Decision::without_provider(Finding::unknown(need, cause)));
                }
                _ => {}
            }
        }
        None
    }

    /// What follows when an override says `named`. `None` passes it over, with a warning.
    fn named_by(&self, source: Source, named: &str, ids: &[String]) -> Option<Decision<'a>> {
        let machine = self.prober.facts.machine;
        let Some(sought) = self
            .sought
            .iter()
            .find(|it| it.provider.id.eq_ignore_ascii_case(named))
        else {
            machine.warn(format!(
                "{source} names no provider; use {}",
                text::list(ids, "or")
            ));
            return None;
        };
        let decision = sought.chosen_because(format!("{source} names {}", sought.provider.id));
        match sought.finding.holds {
            Some(true) => Some(decision),
            None => Some(Decision::without_provider(decision.finding)),
            Some(false) => {
                machine.warn(format!(
                    "{source} names {named}, which is not available here, so it was passed over"
                ));
                self.passed_over.get_or_init(|| PassedOver {
                    provider: sought.provider.id.clone(),
                    source: source.to_string(),
                });
                None
            }
        }
    }

    /// Whether an override that could not be seen leaves the choice open.
    fn is_worth_waiting_for(&self, source: Source, need: Option<Need>) -> bool {
        let facts = self.prober.facts;
        let is_left_out = match source {
            // The user of an agent whose settings hostsense does not know was never told to put it there.
            Source::AgentSetting(_) => {
                need.is_none() && facts.client().settings_files(&facts.place()).is_none()
            }
            _ => need == Some(Need::Prompt),
        };
        let possible = self
            .sought
            .iter()
            .filter(|it| it.finding.holds != Some(false));
        !is_left_out && possible.count() > 1
    }

    /// An unknown provider above the first one found would outrank it.
    fn first_found(&self) -> Option<Decision<'a>> {
        let position = self
            .sought
            .iter()
            .position(|it| it.finding.holds == Some(true))?;
        let doubt = doubt_about(&self.sought[..position]);
        Some(match doubt.holds {
            None => Decision::without_provider(doubt),
            Some(_) => self.sought[position].chosen(),
        })
    }

    /// What is withheld or unreadable may hide a rival, and so may a server whose tools are not named.
    /// Context that was merely not given is the caller's own choice.
    fn with_hidden_rival(&self) -> Option<Decision<'a>> {
        let doubt = doubt_about(&self.sought);
        if doubt.is_obstructed {
            return Some(Decision::without_provider(doubt));
        }
        let unexplained = self.prober.unexplained_servers();
        if doubt.needs.contains(&Need::Tools) && !unexplained.is_empty() {
            let servers = text::list(&unexplained, "or");
            let rival = format!("another provider's tools may be in the server {servers}");
            return Some(Decision::without_provider(
                doubt.after(Finding::new(true, rival)),
            ));
        }
        if doubt.holds.is_none() {
            let warning = format!("there may be other providers: {}", doubt.detail());
            self.prober.facts.machine.warn(warning);
            let open = self.sought.iter().filter(|it| it.finding.holds.is_none());
            let by_tools = open.filter(|it| it.finding.needs.contains(&Need::Tools));
            self.unchecked
                .get_or_init(|| by_tools.map(|it| it.provider.id.clone()).collect());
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

/// The findings of the providers that may or may not be there, as one. It is unknown if there is any.
fn doubt_about(sought: &[Sought]) -> Finding {
    let findings = sought.iter().map(|it| &it.finding);
    Finding::all(findings.filter(|it| it.holds.is_none()).cloned().collect())
}
