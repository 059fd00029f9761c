//! The patterns of grants.json. A glob library would compile them at each start, which costs more than a detection.

use std::path::Path;

/// Path patterns, each split at its slashes. An absolute one starts with an empty part.
pub type Patterns = &'static [&'static [&'static str]];

pub fn path_matches(patterns: Patterns, path: &Path) -> bool {
    let path = path.to_string_lossy().to_ascii_lowercase();
    let parts: Vec<&str> = path.split(['/', '\\']).collect();
    patterns.iter().any(|pattern| ends_with(&parts, pattern))
}

fn ends_with(parts: &[&str], pattern: &[&str]) -> bool {
    match (parts, pattern) {
        (_, []) => true,
        (_, [""]) => parts == [""],
        (_, [before @ .., "**"]) => {
            let skippable = parts.iter().rev().take_while(|part| **part != "..").count();
            (0..=skippable).any(|skipped| ends_with(&parts[..parts.len() - skipped], before))
        }
        ([] | [.., ".."], _) => false,
        ([parents @ .., name], [before @ .., last]) => {
            text_matches(last, name) && ends_with(parents, before)
        }
    }
}

/// Whether `text` is `pattern`, where `*` stands for any text.
pub fn text_matches(pattern: &str, text: &str) -> bool {
    let Some((head, pattern)) = pattern.split_once('*') else {
        return pattern == text;
    };
    let (middle, tail) = pattern.rsplit_once('*').unwrap_or(("", pattern));
    let between = text
        .strip_prefix(head)
        .and_then(|rest| rest.strip_suffix(tail));
    between
        .and_then(|rest| {
            middle
                .split('*')
                .try_fold(rest, |rest, part| Some(rest.split_once(part)?.1))
        })
        .is_some()
}
