//! Picks exactly one provider: the only one found, the caller's answer, the user's override, or else a question.

use crate::commands::ask;
use crate::lookup::Finding;
use crate::lookup::Prober;
use crate::lookup::sources::Gap;
use crate::model::{Choice, Inquiry, Need, Question, Request, Result};
use crate::profile::Provider;
use crate::secrets::Exposure;
use crate::text;
use crate::world::host::Host;

pub const QUESTION_ID: &str = "provider";

pub struct Selected<'a> {
    pub candidates: Vec<&'a Provider>,
    pub active: Option<&'a Provider>,
    pub question: Option<Question>,
    /// Whether there is exactly one provider to go on with.
    pub finding: Finding,
}

pub fn select<'a>(prober: &Prober<'a>, host: &dyn Host, request: &Request) -> Result<Selected<'a>> {
    let providers = &prober.profile.providers;
    let findings: Vec<Finding> = providers
        .iter()
        .map(|provider| prober.evaluate(&provider.when))
        .collect();
    let having = |holds| {
        providers
            .iter()
            .zip(&findings)
            .filter(move |(_, finding)| finding.holds == holds)
    };
    let candidates: Vec<&Provider> = having(Some(true)).map(|(provider, _)| provider).collect();
    let doubt = Finding::all(having(None).map(|(_, finding)| finding.clone()).collect());
    let undecided = |finding| {
        Ok(Selected {
            candidates: candidates.clone(),
            active: None,
            question: None,
            finding,
        })
    };
    let chosen = |id: &str, how: String| {
        let (provider, finding) =
            having(Some(true)).find(|(provider, _)| provider.id.eq_ignore_ascii_case(id))?;
        let finding = if how.is_empty() {
            finding.clone()
        } else {
            finding.clone().after(Finding::new(true, how))
        };
        Some(Selected {
            candidates: candidates.clone(),
            active: Some(provider),
            question: None,
            finding,
        })
    };

    if candidates.is_empty() {
        return undecided(Finding::any(findings.clone()));
    }
    let is_answered = request.answers.iter().any(|(id, _)| id == QUESTION_ID);
    if !is_answered {
        match overridden(prober, &candidates) {
            Ok(Some((id, source))) => {
                return Ok(chosen(&id, format!("{source} names {id}")).expect("it is a candidate"));
            }
            Err(finding) if candidates.len() > 1 => return undecided(finding),
            _ => {}
        }
        // A withheld capability may hide a rival. Context that was merely not given is the caller's own choice.
        if doubt.needs.iter().any(|need| need.is_withheld()) {
            return undecided(doubt);
        }
        if doubt.holds.is_none() {
            prober
                .facts
                .machine
                .warn(format!("there may be other providers: {}", doubt.detail()));
        }
        if let [only] = candidates[..] {
            return Ok(chosen(&only.id, String::new()).expect("it is a candidate"));
        }
    }

    let choice = |it: &&Provider| Choice {
        id: it.id.clone(),
        label: it.label.clone(),
        description: it.description.clone(),
    };
    let default_text = || format!("Which provider should {} use?", prober.profile.name);
    let text = prober
        .profile
        .selection
        .question
        .clone()
        .unwrap_or_else(default_text);
    let inquiry = Inquiry {
        id: QUESTION_ID.into(),
        text,
        choices: candidates.iter().map(choice).collect(),
        default_choice: None,
    };
    let response = ask::put(prober.facts, host, inquiry, None, request)?;
    Ok(response
        .answer
        .and_then(|id| chosen(&id, format!("the user chose {id}")))
        .unwrap_or_else(|| {
            let ids: Vec<&str> = candidates
                .iter()
                .map(|provider| provider.id.as_str())
                .collect();
            let finding = Finding::unknown(
                None,
                format!(
                    "{} are available, and one must be chosen",
                    text::list(&ids, "and")
                ),
            );
            Selected {
                candidates: candidates.clone(),
                active: None,
                question: response.question,
                finding,
            }
        }))
}

/// The candidate that the first usable override names, and where. The error is an override that cannot be seen.
fn overridden(
    prober: &Prober,
    candidates: &[&Provider],
) -> std::result::Result<Option<(String, String)>, Finding> {
    let ids: Vec<String> = prober
        .profile
        .providers
        .iter()
        .map(|provider| provider.id.clone())
        .collect();
    for source in &prober.profile.selection.overrides {
        let place = source.describe();
        match prober
            .facts
            .look_up(source, &prober.settings, Exposure::Compared(&ids))
        {
            Ok(value) => match candidates
                .iter()
                .find(|provider| provider.id.eq_ignore_ascii_case(&value))
            {
                Some(provider) => return Ok(Some((provider.id.clone(), place))),
                None if text::is_among(&value, &ids) => prober.facts.machine.warn(format!(
                    "{place} names {value}, which is not available here"
                )),
                None => prober.facts.machine.warn(format!(
                    "{place} names no provider; use {}",
                    text::list(&ids, "or")
                )),
            },
            Err(Gap::Unknown(Some(need @ (Need::Env | Need::Fs)), cause)) => {
                return Err(Finding::unknown(Some(need), cause));
            }
            Err(_) => {}
        }
    }
    Ok(None)
}
