//! The field with which a project turns integrations on and off.

use super::markdown::{Field, unadorned};
use crate::text;

#[derive(Debug, Default, PartialEq)]
pub struct Toggles {
    /// The field says `none`.
    pub all_off: bool,
    pub on: Vec<String>,
    pub off: Vec<String>,
    /// The first of the parts that name no integration, or no state.
    pub ignored: Vec<String>,
}

impl Toggles {
    /// Naming any as enabled turns the rest off.
    pub fn allows(&self, id: &str) -> bool {
        !self.all_off
            && !text::is_among(id, &self.off)
            && (self.on.is_empty() || text::is_among(id, &self.on))
    }
}

/// Enough for a warning, which looks for a misspelt id in each.
const MAX_IGNORED: usize = 64;
/// What starts a reason, as in `none - the data are confidential`.
const BEFORE_REASON: [&str; 9] = [
    " - ",
    " -- ",
    "–",
    "—",
    " (",
    ". ",
    "。",
    " because ",
    " since ",
];

pub fn parse(field: &Field, ids: &[&str]) -> Toggles {
    let mut toggles = Toggles::default();
    // `[auto | none]` is a template that nobody filled in.
    if field.value.contains('|') {
        return toggles;
    }
    for line in std::iter::once(&field.value).chain(&field.items) {
        toggles.add_line(line, ids);
    }
    match lead_word(field.first()).as_str() {
        // Whatever follows is a reason, unless it turns some on.
        lead if toggles.on.is_empty() && (lead == "none" || state(lead) == Some(false)) => {
            Toggles {
                all_off: true,
                ..Toggles::default()
            }
        }
        lead if matches!(lead, "auto" | "all") || state(lead) == Some(true) => {
            toggles.ignored.drain(..toggles.ignored.len().min(1));
            toggles
        }
        _ => toggles,
    }
}

impl Toggles {
    fn add_line(&mut self, line: &str, ids: &[&str]) {
        let parts = line.split([',', ';']).flat_map(|part| part.split(" and "));
        // A reason may have commas, and may mention integrations. Within one, only an id with a state counts.
        let mut is_in_reason = false;
        let shortest_id = ids.iter().map(|id| id.len()).min().unwrap_or_default();
        for part in parts.map(str::trim) {
            let is_full = self.ignored.len() == MAX_IGNORED;
            if is_full && part.len() < shortest_id || word(part).is_empty() {
                continue;
            }
            let (id, stated) = toggle(part);
            let is_on = stated.or((!is_in_reason && word(part) == id).then_some(true));
            match is_on.filter(|_| text::is_among(&id, ids)) {
                Some(true) => text::extend_new(&mut self.on, vec![id]),
                Some(false) => text::extend_new(&mut self.off, vec![id]),
                None if is_in_reason => continue,
                None if is_full => {}
                None => self.ignored.push(part.into()),
            }
            is_in_reason = without_reason(part) != part && !part.ends_with(')');
        }
    }
}

fn without_reason(text: &str) -> &str {
    let starts_reason = |at: usize| {
        BEFORE_REASON
            .iter()
            .any(|mark| text[at..].starts_with(mark))
    };
    let mut breaks = text
        .char_indices()
        .filter(|(_, c)| !c.is_ascii_alphanumeric());
    breaks
        .find(|(at, _)| starts_reason(*at))
        .map_or(text, |(at, _)| &text[..at])
}

/// What a line says before any reason or list.
fn lead_word(line: &str) -> String {
    word(
        without_reason(line)
            .split([',', ';', ':'])
            .next()
            .unwrap_or_default(),
    )
}

fn word(text: &str) -> String {
    let bare = unadorned(unadorned(text).trim_matches(['[', ']', '{', '}', '(', ')', '.', '!']));
    bare.to_ascii_lowercase().replace(['_', ' '], "-")
}

fn state(word: &str) -> Option<bool> {
    match word {
        "enabled" | "enable" | "on" | "true" | "yes" => Some(true),
        "disabled" | "disable" | "off" | "false" | "no" => Some(false),
        _ => None,
    }
}

/// The id in `id`, `id: disabled`, `id - off`, `id (off)`, `[x] id` or `[ ] id`, and the state if one is given.
fn toggle(part: &str) -> (String, Option<bool>) {
    for (checkbox, is_on) in [("[x] ", true), ("[X] ", true), ("[ ] ", false)] {
        if let Some(id) = part.strip_prefix(checkbox) {
            return (word(without_reason(id)), Some(is_on));
        }
    }
    let halves = part
        .split_once([':', '：', '=', '(', '–', '—'])
        .or_else(|| part.split_once(" - "));
    match halves {
        Some((id, rest)) => (word(id), state(&word(without_reason(rest.trim())))),
        None => (word(part), None),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `off`, or the ids that stay on, with a `?` for each part that is ignored.
    fn effect(value: &str, items: &[&str]) -> String {
        let field = Field {
            value: value.into(),
            items: items.iter().map(|item| (*item).into()).collect(),
        };
        let toggles = parse(&field, &["a", "b", "c"]);
        if toggles.all_off {
            return "off".into();
        }
        let on: String = ["a", "b", "c"]
            .into_iter()
            .filter(|id| toggles.allows(id))
            .collect();
        on + &"?".repeat(toggles.ignored.len())
    }

    #[test]
    fn an_opt_out_holds_in_ordinary_words() {
        for (value, expected) in [
            ("off", "off"),
            ("**Disabled**", "off"),
            (
                "None - the data are confidential, so a and b must not run",
                "off",
            ),
            ("None—we use a, b", "off"),
            ("No. The data are confidential", "off"),
            ("none, the data are confidential", "off"),
            ("a: disabled - no key, sorry", "bc"),
            ("a: off - we prefer b, c", "bc"),
            ("a: off (no key), b: off", "c"),
            ("a - off", "bc"),
            ("a: on (new), b", "ab"),
            ("all", "abc"),
            ("none of them needs a key", "abc?"),
            ("no preference", "abc?"),
            ("a - not here", "abc?"),
        ] {
            assert_eq!(effect(value, &[]), expected, "{value}");
        }
        assert_eq!(effect("", &["None.", "The data are confidential."]), "off");
    }
}
