//! A numbered menu on the controlling terminal.

use crate::model::Inquiry;
use crate::text::printable;
use crate::world::host::{Host, Reply};

/// A terminal that keeps sending nonsense has no person at it.
const MAX_TRIES: usize = 20;

pub enum Ending {
    Chosen(String),
    Closed,
    Cancelled,
}

pub fn show(
    host: &dyn Host,
    inquiry: &Inquiry,
    recommended: Option<&str>,
    default: Option<&str>,
) -> Ending {
    let choices = &inquiry.choices;
    let mut text: String = inquiry
        .text
        .lines()
        .map(|line| printable(line) + "\n")
        .collect();
    let width = choices
        .iter()
        .map(|choice| choice.label.chars().count())
        .max()
        .unwrap_or(0)
        .min(40);
    for (index, choice) in choices.iter().enumerate() {
        let mark = if recommended == Some(&choice.id) {
            "(recommended)"
        } else {
            ""
        };
        let line = format!(
            "  {}) {:width$}  {}",
            index + 1,
            choice.label,
            [&choice.description, mark].join(" ").trim()
        );
        text += &(printable(line.trim_end()) + "\n");
    }
    let default = choices
        .iter()
        .position(|choice| default == Some(&choice.id));
    let prompt = format!(
        "Choose 1-{}{}: ",
        choices.len(),
        default
            .map(|index| format!(" [{}]", index + 1))
            .unwrap_or_default()
    );

    for _ in 0..MAX_TRIES {
        let line = match host.read_line(&(text + &prompt)) {
            Reply::Line(line) => line,
            Reply::Closed => return Ending::Closed,
            Reply::Interrupted => return Ending::Cancelled,
        };
        let number = line
            .trim()
            .trim_end_matches([')', '.'])
            .parse::<usize>()
            .ok()
            .and_then(|number| number.checked_sub(1));
        let by_position = if line.trim().is_empty() {
            default
        } else {
            number
        }
        .and_then(|index| choices.get(index));
        if let Some(choice) = by_position.or_else(|| super::named(choices, &line)) {
            return Ending::Chosen(choice.id.clone());
        }
        text = "That is not one of the choices. ".into();
    }
    Ending::Cancelled
}
