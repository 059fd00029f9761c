//! Cuts a question's texts to a size that every question tool takes.
//!
//! Lengths are in UTF-16 units, as the tools that are written in JavaScript count them.

use crate::model::Choice;

/// `AskUserQuestion` refuses a longer one.
pub const MAX_QUESTION: usize = 2000;
const MAX_LABEL: usize = 80;
const MAX_DESCRIPTION: usize = 500;

pub fn length(text: &str) -> usize {
    text.encode_utf16().count()
}

/// The longest run of `chars` that is no longer than `room`.
fn take(chars: impl Iterator<Item = char>, room: usize) -> Vec<char> {
    let mut used = 0;
    let fits = |c: &char| {
        used += c.len_utf16();
        used <= room
    };
    chars.take_while(fits).collect()
}

/// `text`, or else its start and its end, which is where a log has its cause and a question its point.
pub fn cut(text: &str, room: usize) -> String {
    const GAP: &str = " … ";
    if length(text) <= room {
        return text.into();
    }
    let room = room.saturating_sub(length(GAP));
    let start = take(text.chars(), room - room / 3);
    let end = take(text.chars().rev(), room / 3);
    let kept = start.into_iter().chain(GAP.chars());
    kept.chain(end.into_iter().rev()).collect()
}

pub fn question(text: &str) -> String {
    cut(text, MAX_QUESTION)
}

pub fn choice(choice: &Choice) -> Choice {
    Choice {
        id: choice.id.clone(),
        label: label(choice),
        description: cut(&choice.description, MAX_DESCRIPTION),
    }
}

/// A label that is cut starts with its id, so that it still differs from the others.
pub fn label(choice: &Choice) -> String {
    if length(&choice.label) <= MAX_LABEL {
        return choice.label.clone();
    }
    cut(&format!("{}: {}", choice.id, choice.label), MAX_LABEL)
}
