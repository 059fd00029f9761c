//! The field with which a project turns integrations on and off.

use super::markdown::{Field, unadorned};
use crate::text;

#[derive(Debug, Default, PartialEq)]
pub struct Toggles {
    /// The field says `none`.
    pub all_off: bool,
    pub on: Vec<String>,
    pub off: Vec<String>,
    /// Parts that name no integration, or no state.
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

pub fn parse(field: &Field, ids: &[&str]) -> Toggles {
    let mut toggles = Toggles::default();
    // `[auto | none]` is a template that nobody filled in.
    if field.value.contains('|') {
        return toggles;
    }
    let lines = std::iter::once(&field.value).chain(&field.items);
    let parts = lines
        .flat_map(|line| line.split([',', ';']))
        .flat_map(|part| part.split(" and "));
    let parts: Vec<&str> = parts.filter(|part| !word(part).is_empty()).collect();
    match parts[..] {
        [only] if word(without_remark(only)) == "none" => toggles.all_off = true,
        [only] if matches!(word(without_remark(only)).as_str(), "auto" | "all") => {}
        _ => {
            for part in parts {
                match toggle(part) {
                    Some((id, true)) if text::is_among(&id, ids) => toggles.on.push(id),
                    Some((id, false)) if text::is_among(&id, ids) => toggles.off.push(id),
                    _ => toggles.ignored.push(part.trim().into()),
                }
            }
        }
    }
    toggles
}

fn without_remark(text: &str) -> &str {
    text.split(" (").next().unwrap_or_default()
}

fn word(text: &str) -> String {
    let bare = unadorned(unadorned(text).trim_matches(['[', ']', '{', '}', '(', ')', '.']));
    bare.to_ascii_lowercase().replace(['_', ' '], "-")
}

/// `id`, `id: disabled`, `id (off)`, `[x] id` or `[ ] id`.
fn toggle(part: &str) -> Option<(String, bool)> {
    let part = part.trim();
    for (checkbox, on) in [("[x] ", true), ("[X] ", true), ("[ ] ", false)] {
        if let Some(id) = part.strip_prefix(checkbox) {
            return Some((word(without_remark(id)), on));
        }
    }
    let (id, state) = part
        .split_once([':', '：', '=', '('])
        .unwrap_or((part, "on"));
    match word(without_remark(state)).as_str() {
        "enabled" | "enable" | "on" | "true" | "yes" => Some((word(id), true)),
        "disabled" | "disable" | "off" | "false" | "no" => Some((word(id), false)),
        _ => None,
    }
}
