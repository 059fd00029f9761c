//! A numbered menu on the controlling terminal.

use super::Asking;
use crate::model::Choice;
use crate::text::printable;
use crate::world::host::{Host, Reply};

/// A terminal that keeps sending nonsense has no person at it.
const MAX_TRIES: usize = 20;
const MAX_LABEL_WIDTH: usize = 40;

pub enum Ending {
    Chosen(String),
    Closed,
    Cancelled,
}

pub fn show(host: &dyn Host, asking: &Asking) -> Ending {
    let choices = &asking.inquiry.choices;
    let is_default = |choice: &Choice| asking.default.as_ref() == Some(&choice.id);
    let default = choices.iter().position(is_default);
    let prompt = match default {
        Some(index) => format!("Choose 1-{} [{}]: ", choices.len(), index + 1),
        None => format!("Choose 1-{}: ", choices.len()),
    };
    let mut lead = listing(asking);
    for _ in 0..MAX_TRIES {
        let line = match host.read_line(&(lead + &prompt)) {
            Reply::Line(line) => line,
            Reply::Closed => return Ending::Closed,
            Reply::Interrupted => return Ending::Cancelled,
        };
        if let Some(choice) = typed(choices, line.trim(), default) {
            return Ending::Chosen(choice.id.clone());
        }
        lead = "That is not one of the choices. ".into();
    }
    Ending::Cancelled
}

fn listing(asking: &Asking) -> String {
    let choices = &asking.inquiry.choices;
    let widths = choices.iter().map(|choice| choice.label.chars().count());
    let width = widths.max().unwrap_or(0).min(MAX_LABEL_WIDTH);
    let mut lines: Vec<String> = asking.inquiry.text.lines().map(String::from).collect();
    for (number, choice) in (1..).zip(choices) {
        let mut remark = choice.description.clone();
        if asking.recommends(choice) {
            remark += " (recommended)";
        }
        let line = format!("  {number}) {:width$}  {}", choice.label, remark.trim());
        lines.push(line.trim_end().into());
    }
    lines.iter().map(|line| printable(line) + "\n").collect()
}

/// The choice that a line names by its number, id or label. An empty line takes the default.
fn typed<'a>(choices: &'a [Choice], line: &str, default: Option<usize>) -> Option<&'a Choice> {
    let index = if line.is_empty() {
        default
    } else {
        let number = line.trim_end_matches([')', '.']).parse::<usize>().ok();
        number.and_then(|number| number.checked_sub(1))
    };
    let by_number = index.and_then(|index| choices.get(index));
    by_number.or_else(|| super::named(choices, line))
}
