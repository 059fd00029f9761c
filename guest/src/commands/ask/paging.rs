//! Fits a question to a tool that takes two to four options: three choices a page, and a fourth that leads on.

use serde_json::Value;

use super::RECOMMENDED;
use crate::model::{Choice, Inquiry, Question};
use crate::parse::json::object;
use crate::text;

const MAX_OPTIONS: usize = 4;
const PER_PAGE: usize = MAX_OPTIONS - 1;
const MAX_HEADER_CHARS: usize = 12;

/// The option that leads to `page`, unless the page before it holds all that is left.
fn leading_to(choices: &[Choice], page: usize) -> Option<Choice> {
    let later = choices
        .get(page * PER_PAGE..)
        .filter(|later| later.len() > 1)?;
    let labels: Vec<&str> = later.iter().map(|choice| choice.label.as_str()).collect();
    let (mut id, mut label) = if page == 1 {
        ("more".into(), "More options".into())
    } else {
        (format!("more-{page}"), format!("More options ({page})"))
    };
    while [&id, &label]
        .into_iter()
        .any(|name: &String| super::named(choices, name).is_some())
    {
        (id, label) = (id + "+", label + "+");
    }
    Some(Choice {
        id,
        label,
        description: text::shorten(&text::list(&labels, "or"), 200),
    })
}

pub fn page_named(choices: &[Choice], answer: &str) -> Option<usize> {
    let mut leads = (1..).map_while(|page| Some((page, leading_to(choices, page)?)));
    leads
        .find(|(_, lead)| super::named(std::slice::from_ref(lead), answer).is_some())
        .map(|(page, _)| page)
}

pub fn question(inquiry: &Inquiry, recommended: Option<String>, page: usize) -> Question {
    let rest = &inquiry.choices[page * PER_PAGE..];
    let options = match leading_to(&inquiry.choices, page + 1) {
        Some(lead) => [&rest[..PER_PAGE], &[lead]].concat(),
        None => rest.into(),
    };
    let for_tool = |choice: &Choice| {
        let mark = if recommended.as_ref() == Some(&choice.id) {
            RECOMMENDED
        } else {
            ""
        };
        object([
            ("label", [&choice.label, mark].concat().into()),
            ("description", choice.description.as_str().into()),
        ])
    };
    let question = object([
        ("question", inquiry.text.as_str().into()),
        (
            "header",
            inquiry
                .id
                .chars()
                .take(MAX_HEADER_CHARS)
                .collect::<String>()
                .into(),
        ),
        ("multiSelect", false.into()),
        ("options", options.iter().map(for_tool).collect()),
    ]);
    let tool_input = object([("questions", Value::Array(vec![question]))]);
    Question {
        id: inquiry.id.clone(),
        text: inquiry.text.clone(),
        options,
        choices: inquiry.choices.clone(),
        recommended,
        tool_input,
    }
}
