//! One question type, put by the best channel.

mod menu;
mod paging;

use crate::facts::Facts;
use crate::model::{
    AnsweredBy, Channel, Choice, Error, Failure, Inquiry, Prompting, Request, Response,
    ResponseStatus, Result, SCHEMA,
};
use crate::world::host::Host;
use crate::{secrets, text};

const MAX_CHOICES: usize = 100;
const RECOMMENDED: &str = " (Recommended)";

const RECOVERIES: [[&str; 3]; 6] = [
    ["auto-fix", "Auto-fix", "Apply a fix and try the step again"],
    ["edit", "Edit", "Change it by hand, then try the step again"],
    ["skip", "Skip", "Leave this step out and go to the next"],
    ["file-issue", "File an issue", "Report the failure"],
    ["continue", "Continue", "Go on as if the step had worked"],
    ["abort", "Abort", "Stop here"],
];

pub fn ask(
    facts: &Facts,
    host: &dyn Host,
    inquiry: Inquiry,
    request: &Request,
) -> Result<Response> {
    let Inquiry {
        id,
        text,
        choices,
        default_choice,
    } = &inquiry;
    if !text::is_identifier(id) || text.trim().is_empty() {
        return Err(Error::usage(
            "a question needs some text, and an id without spaces",
            "ask \"Deploy now?\" --id deploy --option yes --option no",
        ));
    }
    if !(2..=MAX_CHOICES).contains(&choices.len()) {
        return Err(Error::usage(
            &format!("a question needs 2 to {MAX_CHOICES} options"),
            "give each as --option ID or --option ID=LABEL",
        ));
    }
    for (index, choice) in choices.iter().enumerate() {
        let clashes = |it: &Choice| {
            it.id.eq_ignore_ascii_case(&choice.id) || it.label.eq_ignore_ascii_case(&choice.label)
        };
        if choice.id.trim().is_empty() || choices[..index].iter().any(clashes) {
            return Err(Error::usage(
                &format!("the option `{}` is empty or given twice", choice.id),
                "give each its own id and label",
            ));
        }
    }
    refuse_other_answers(request, &[id])?;
    let recommended = default_choice.clone();
    put(facts, host, inquiry, recommended, request)
}

pub fn recover(
    facts: &Facts,
    host: &dyn Host,
    failure: &Failure,
    request: &Request,
) -> Result<Response> {
    if failure.step.trim().is_empty() || failure.error.trim().is_empty() {
        return Err(Error::usage(
            "recovery needs the step and its error",
            "recover --step NAME --error TEXT",
        ));
    }
    let mut lines = vec![format!(
        "The step \"{}\" failed: {}",
        failure.step,
        text::shorten(failure.error.trim(), 2000)
    )];
    lines.extend(
        failure
            .suggestion
            .iter()
            .map(|suggestion| format!("Suggested fix: {suggestion}")),
    );
    lines.extend(
        failure
            .previous_fixes
            .iter()
            .map(|fix| format!("Already tried: {fix}")),
    );
    lines.push("How do you want to go on?".into());
    let choices =
        RECOVERIES
            .map(|choice| choice.map(String::from))
            .map(|[id, label, description]| Choice {
                id,
                label,
                description,
            });
    // An error message often quotes the command that failed, login and all.
    let text = secrets::scrub(&lines.join("\n"));
    let inquiry = Inquiry {
        id: "recover".into(),
        text,
        choices: choices.into(),
        default_choice: failure.default_choice.clone(),
    };
    refuse_other_answers(request, &[&inquiry.id])?;
    put(facts, host, inquiry, Some(RECOVERIES[0][0].into()), request)
}

/// An answer under a mistyped id would be dropped, and the question asked for ever.
pub fn refuse_other_answers(request: &Request, ids: &[&str]) -> Result<()> {
    let other = request
        .answers
        .iter()
        .find(|(id, _)| !ids.contains(&id.as_str()));
    other.map_or(Ok(()), |(id, _)| Err(Error::unknown("question", id, ids)))
}

/// The choice that an answer names, by id or by the label that a question tool hands back.
fn named<'a>(choices: &'a [Choice], answer: &str) -> Option<&'a Choice> {
    let answer = answer.trim().trim_end_matches(RECOMMENDED);
    let by = |field: fn(&Choice) -> &str| {
        choices
            .iter()
            .find(|choice| field(choice).trim().eq_ignore_ascii_case(answer))
    };
    by(|choice| &choice.id).or_else(|| by(|choice| &choice.label))
}

pub fn put(
    facts: &Facts,
    host: &dyn Host,
    inquiry: Inquiry,
    recommended: Option<String>,
    request: &Request,
) -> Result<Response> {
    let ids: Vec<&str> = inquiry
        .choices
        .iter()
        .map(|choice| choice.id.as_str())
        .collect();
    let id_of = |what, given: &str| {
        named(&inquiry.choices, given)
            .map(|it| it.id.clone())
            .ok_or_else(|| Error::unknown(what, given, &ids))
    };
    let default = inquiry
        .default_choice
        .as_deref()
        .map(|given| id_of("default", given))
        .transpose()?;
    let recommended = recommended.and_then(|given| id_of("default", &given).ok());
    let channel = match request.prompting {
        Prompting::Off => Channel::None,
        Prompting::Terminal => Channel::Terminal,
        Prompting::Auto | Prompting::Return => facts.detected.report.ask,
    };
    let respond = |status, question| Response {
        schema: SCHEMA,
        status,
        answer: None,
        answered_by: None,
        channel,
        question,
        warnings: facts.machine.warnings(),
    };
    let answered = |id, by| Response {
        answer: Some(id),
        answered_by: Some(by),
        ..respond(ResponseStatus::Answered, None)
    };
    let open = |status, page| {
        respond(
            status,
            Some(paging::question(&inquiry, recommended.clone(), page)),
        )
    };

    if let Some((_, answer)) = request.answers.iter().rfind(|(id, _)| *id == inquiry.id) {
        return match paging::page_named(&inquiry.choices, answer)
            .filter(|_| named(&inquiry.choices, answer).is_none())
        {
            Some(page) => Ok(open(ResponseStatus::NeedsInput, page)),
            None => Ok(answered(id_of("answer", answer)?, AnsweredBy::Caller)),
        };
    }
    let nobody_answers = match channel {
        Channel::Terminal if request.prompting != Prompting::Return => {
            match menu::show(host, &inquiry, recommended.as_deref(), default.as_deref()) {
                menu::Ending::Chosen(id) => return Ok(answered(id, AnsweredBy::Terminal)),
                menu::Ending::Cancelled => return Ok(open(ResponseStatus::Cancelled, 0)),
                menu::Ending::Closed => true,
            }
        }
        _ => channel == Channel::None,
    };
    Ok(default.filter(|_| nobody_answers).map_or_else(
        || open(ResponseStatus::NeedsInput, 0),
        |id| answered(id, AnsweredBy::Default),
    ))
}
