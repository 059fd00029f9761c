//! Fits a question to a tool that takes two to four options: three choices a page, and a fourth that leads on.

use serde_json::json;

use super::{Asking, RECOMMENDED, named};
use crate::model::{Choice, Question};
use crate::text;

const MAX_OPTIONS: usize = 4;
const PER_PAGE: usize = MAX_OPTIONS - 1;
const MAX_HEADER_CHARS: usize = 12;

/// The option that leads to `page`, unless the page before it holds all that is left.
fn leading_to(choices: &[Choice], page: usize) -> Option<Choice> {
    let later = choices.get(page * PER_PAGE..)?;
    if later.len() < 2 {
        return None;
    }
    let (mut id, mut label) = match page {
        1 => ("more".into(), "More options".into()),
        _ => (format!("more-{page}"), format!("More options ({page})")),
    };
    while named(choices, &id).is_some() || named(choices, &label).is_some() {
        id.push('+');
        label.push('+');
    }
    let labels: Vec<&str> = later.iter().map(|choice| choice.label.as_str()).collect();
    Some(Choice {
        id,
        label,
        description: text::shorten(&text::list(&labels, "or"), 200),
    })
}

pub fn page_named(asking: &Asking, answer: &str) -> Option<usize> {
    let leads = (1..).map_while(|page| leading_to(&asking.inquiry.choices, page));
    let (page, _) = (1..)
        .zip(leads)
        .find(|(_, lead)| named(std::slice::from_ref(lead), answer).is_some())?;
    Some(page)
}

pub fn question(asking: &Asking, page: usize) -> Question {
    let inquiry = &asking.inquiry;
    let rest = &inquiry.choices[page * PER_PAGE..];
    let options = match leading_to(&inquiry.choices, page + 1) {
        Some(lead) => [&rest[..PER_PAGE], &[lead]].concat(),
        None => rest.into(),
    };
    let for_tool = |choice: &Choice| {
        let mark = if asking.recommends(choice) {
            RECOMMENDED
        } else {
            ""
        };
        json!({"label": choice.label.clone() + mark, "description": choice.description})
    };
    let tool_input = json!({"questions": [{
        "question": inquiry.text,
        "header": inquiry.id.chars().take(MAX_HEADER_CHARS).collect::<String>(),
        "multiSelect": false,
        "options": options.iter().map(for_tool).collect::<Vec<_>>(),
    }]});
    Question {
        id: inquiry.id.clone(),
        text: inquiry.text.clone(),
        options,
        choices: inquiry.choices.clone(),
        recommended: asking.recommended.clone(),
        tool: "AskUserQuestion",
        tool_input,
    }
}
