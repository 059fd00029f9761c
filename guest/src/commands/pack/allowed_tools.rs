//! Pre-approves the block's commands in a skill's `allowed-tools`, in whichever YAML style its author wrote it.
//!
//! No YAML library writes a document back unchanged, so the rules go in as text, and a parser checks the result.

use std::ops::Range;

use serde_json::Value;

use super::skill::{Problem, SCRIPT};
use crate::parse::document::{self, Format};

const KEY: &str = "allowed-tools";
const RULE_END: &str = " --brief)";

/// `fields`, which is a frontmatter's inside, with a rule for each command and none for the commands of earlier packs.
pub fn granting(fields: &str, commands: &[String], newline: &str) -> Result<String, Problem> {
    let rules: Vec<String> = commands.iter().map(|it| format!("Bash({it})")).collect();
    let Some(place) = find_value(fields) else {
        let margin = margin(fields);
        return Ok(format!(
            "{fields}{margin}{KEY}: {}{newline}",
            rules.join(", ")
        ));
    };
    let old = &fields[place.clone()];
    if read(old).is_some_and(|listed| own_rules(&listed) == rules) {
        return Ok(fields.into());
    }
    let new = edited(old, &rules, newline);
    if !keeps_the_rest(old, &new, &rules) {
        return Err(Problem {
            cause: "has an `allowed-tools` that is not a YAML text or list, or cannot be edited safely",
            fix: "write it on one line, as in `allowed-tools: Read, Grep`, then pack again",
        });
    }
    Ok([&fields[..place.start], &new, &fields[place.end..]].concat())
}

fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

fn is_content(line: &str) -> bool {
    !line.trim().is_empty() && !line.trim_start().starts_with('#')
}

/// The indentation of the top-level keys.
fn margin(fields: &str) -> &str {
    fields
        .lines()
        .find(|line| is_content(line))
        .map_or("", indentation)
}

/// From just after the key's colon to the start of the next key.
fn find_value(fields: &str) -> Option<Range<usize>> {
    let margin = margin(fields);
    let (mut start, mut offset) = (None, 0);
    for line in fields.split_inclusive('\n') {
        let is_top_level = is_content(line)
            && indentation(line) == margin
            && !line.trim_start().starts_with(['-', ']']);
        if let Some((key, _)) = line.split_once(':').filter(|_| is_top_level) {
            if start.is_some() {
                break;
            }
            if key.trim().trim_matches(['"', '\'']) == KEY {
                start = Some(offset + key.len() + 1);
            }
        }
        offset += line.len();
    }
    Some(start?..offset)
}

/// What a value lists, as one text. `None` unless it is empty, a text or a list of texts.
fn read(value: &str) -> Option<String> {
    let document = document::parse(Format::Yaml, &format!("{KEY}:{value}")).ok()?;
    match &document[KEY] {
        Value::Null => Some(String::new()),
        Value::String(text) => Some(text.clone()),
        Value::Array(items) => {
            let texts: Option<Vec<&str>> = items.iter().map(Value::as_str).collect();
            Some(texts?.join(", "))
        }
        _ => None,
    }
}

/// The rules that `pack` wrote.
fn own_rules(listed: &str) -> Vec<&str> {
    let start = format!("Bash({SCRIPT} ");
    let rule = |(at, _): (usize, &str)| {
        let rule = listed[at..].split_inclusive(')').next()?;
        rule.ends_with(RULE_END).then_some(rule)
    };
    listed.match_indices(&start).filter_map(rule).collect()
}

/// Whether `new` lists exactly `rules` of ours, and all else that `old` did.
fn keeps_the_rest(old: &str, new: &str, rules: &[String]) -> bool {
    let others = |listed: &str| {
        let mut others = listed.to_string();
        for rule in own_rules(listed) {
            others = others.replace(rule, "");
        }
        others.replace([',', ' ', '\n'], "")
    };
    match (read(old), read(new)) {
        (Some(old), Some(new)) => own_rules(&new) == rules && others(&old) == others(&new),
        _ => false,
    }
}

/// The value with `rules` at its start, in place of the earlier ones.
fn edited(value: &str, rules: &[String], newline: &str) -> String {
    let style = Style::of(value, newline);
    let (lead, items) = value.split_at(style.start);
    let mut items = items.to_string();
    for earlier in own_rules(&read(value).unwrap_or_default()) {
        let item = style.item(earlier);
        for form in [
            format!("{item}{}", style.separator),
            format!("{}{item}", style.separator),
            item,
        ] {
            items = items.replace(&form, "");
        }
    }
    let new_items: Vec<String> = rules.iter().map(|rule| style.item(rule)).collect();
    let mut ours = new_items.join(&style.separator);
    if read(&[lead, &items].concat()).is_some_and(|rest| !rest.trim().is_empty()) {
        ours += &style.separator;
    }
    let gap = if lead.is_empty() { " " } else { "" };
    [lead, gap, &ours, &items].concat()
}

/// How items are written in one value.
struct Style {
    /// Where the first item starts.
    start: usize,
    quoting: Quoting,
    separator: String,
}

enum Quoting {
    Bare,
    /// Each item has its own quotes.
    Single,
    /// All items share one pair of double quotes.
    Escaped,
    /// Each item follows a dash.
    Dashed,
}

impl Style {
    fn of(value: &str, newline: &str) -> Self {
        let style = |start, quoting, separator: &str| Self {
            start,
            quoting,
            separator: separator.into(),
        };
        let Some(first) = first_content(value, 0) else {
            return style(0, Quoting::Bare, ", ");
        };
        let next_line = |at: usize| {
            let line = value[..at].rsplit('\n').next().unwrap_or_default();
            format!("{newline}{}", indentation(line))
        };
        match value.as_bytes()[first] {
            b'[' => style(first + 1, Quoting::Single, ", "),
            b'\'' => style(first + 1, Quoting::Bare, ", "),
            b'"' => style(first + 1, Quoting::Escaped, ", "),
            b'-' => style(first, Quoting::Dashed, &next_line(first)),
            b'|' | b'>' => {
                let header_end = value[first..]
                    .find('\n')
                    .map_or(value.len(), |at| first + at);
                let start = first_content(value, header_end).unwrap_or(value.len());
                style(start, Quoting::Bare, ", ")
            }
            _ => style(first, Quoting::Bare, ", "),
        }
    }

    fn item(&self, rule: &str) -> String {
        match self.quoting {
            Quoting::Bare => rule.into(),
            Quoting::Single => format!("'{rule}'"),
            Quoting::Escaped => rule.replace('"', "\\\""),
            Quoting::Dashed => format!("- {rule}"),
        }
    }
}

/// The offset of the first character from `offset` on that is neither blank nor in a comment.
fn first_content(value: &str, mut offset: usize) -> Option<usize> {
    for line in value[offset..].split_inclusive('\n') {
        if is_content(line) {
            return Some(offset + indentation(line).len());
        }
        offset += line.len();
    }
    None
}
