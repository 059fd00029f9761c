//! The head of a SKILL.md or a rule file. Clients accept more than YAML does, so each key is parsed alone: one that is
//! not valid YAML is taken as plain text, and never hides the others.

use saphyr_parser::{Event, Parser, ScalarStyle};
use serde_json::Value;

use crate::{secrets, text};

/// Past these, an entry is not given to the YAML parser, whose time grows with the square of the nesting.
const MAX_ENTRY_BYTES: usize = 16 << 10;
const MAX_BRACKETS: usize = 64;
const MAX_DEPTH: usize = 8;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Frontmatter {
    pub name: Option<String>,
    pub description: Option<String>,
    pub version: Option<String>,
    pub triggers: Vec<String>,
    /// Kept from the user or from the model, and so missing from some of a session's skill lists.
    pub unlisted: bool,
}

impl Frontmatter {
    /// The same, as a report shows it.
    pub fn masked(&self) -> Self {
        Self {
            description: self.description.as_deref().map(secrets::scrub),
            triggers: self.triggers.iter().map(|it| secrets::scrub(it)).collect(),
            ..self.clone()
        }
    }

    /// Text that parses to the same values.
    pub fn to_text(&self) -> String {
        let scalars = [
            ("name", &self.name),
            ("description", &self.description),
            ("version", &self.version),
        ];
        let mut text = String::from("---\n");
        for (key, value) in scalars {
            text.extend(
                value
                    .as_deref()
                    .map(|value| format!("{key}: {}\n", Value::from(value))),
            );
        }
        if !self.triggers.is_empty() {
            text += &format!("triggers: {}\n", Value::from(self.triggers.clone()));
        }
        text + if self.unlisted {
            "user-invocable: false\n---"
        } else {
            "---"
        }
    }
}

/// `None` when the frontmatter opens and does not close. A file without any has the default.
pub fn parse(text: &str) -> Option<Frontmatter> {
    let mut found = Frontmatter::default();
    each_entry(text, |key, value| take_entry(&mut found, key, value))?;
    Some(found)
}

/// The items of the list at `key`, which may also be text with commas.
pub fn list(text: &str, key: &str) -> Vec<String> {
    let mut items = Vec::new();
    let closed = each_entry(text, |name, value| {
        if name == key {
            items = items_of(value);
        }
    });
    closed.map(|()| items).unwrap_or_default()
}

/// Gives each key, and the text after its colon. `None` when the frontmatter opens and does not close.
fn each_entry(text: &str, mut take: impl FnMut(&str, &str)) -> Option<()> {
    let mut lines = text.trim_start().split_inclusive('\n');
    if lines.next().is_none_or(|line| line.trim_end() != "---") {
        return Some(());
    }
    let mut entry = String::new();
    let mut margin = None;
    for line in lines {
        let indent = line.len() - line.trim_start_matches([' ', '\t']).len();
        let line = &line[indent.min(*margin.get_or_insert(indent))..];
        let closes = matches!(line.trim_end(), "---" | "...");
        if (closes || starts_entry(line))
            && let Some((key, value)) = std::mem::take(&mut entry).split_once(':')
        {
            take(bare(key), value);
        }
        if closes {
            return Some(());
        }
        // YAML forbids tabs as indentation.
        let unindented = line.trim_start_matches('\t');
        entry.extend(std::iter::repeat_n("  ", line.len() - unindented.len()).chain([unindented]));
    }
    None
}

fn starts_entry(line: &str) -> bool {
    !line.starts_with([' ', '\t', '-'])
        && line
            .split_once(':')
            .is_some_and(|(key, rest)| text::is_identifier(bare(key)) && !rest.starts_with("//"))
}

fn bare(key: &str) -> &str {
    key.trim().trim_matches(['"', '\''])
}

fn take_entry(found: &mut Frontmatter, key: &str, value: &str) {
    let says = |word: &str| scalar(value).is_some_and(|value| value.eq_ignore_ascii_case(word));
    match key.to_ascii_lowercase().as_str() {
        "name" => found.name = scalar(value),
        "description" => found.description = scalar(value),
        "version" => found.version = scalar(value).or(found.version.take()),
        "triggers" => found.triggers = items_of(value),
        "user-invocable" => found.unlisted |= says("false"),
        "disable-model-invocation" => found.unlisted |= says("true"),
        "metadata" => {
            let mut nested = Frontmatter::default();
            if let Some(Value::Object(metadata)) = yaml(value) {
                nested.version = metadata
                    .get("version")
                    .and_then(Value::as_str)
                    .and_then(trimmed);
                nested.triggers = metadata.get("triggers").map(words).unwrap_or_default();
            } else if let Some(line) = value
                .lines()
                .find_map(|line| line.trim().strip_prefix("version:"))
            {
                nested.version = scalar(line);
            }
            found.version = found.version.take().or(nested.version);
            if found.triggers.is_empty() {
                found.triggers = nested.triggers;
            }
        }
        _ => {}
    }
}

fn trimmed(text: &str) -> Option<String> {
    Some(text.trim())
        .filter(|text| !text.is_empty())
        .map(String::from)
}

fn plain(value: &str) -> String {
    value
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}

fn scalar(value: &str) -> Option<String> {
    let line = value.trim();
    if line.starts_with(char::is_alphanumeric)
        && !line.contains('\n')
        && !line.contains('#')
        && line != "null"
    {
        return Some(line.into());
    }
    match yaml(value) {
        Some(Value::String(text)) => trimmed(&text),
        // The YAML parser takes a control character for the end of the text.
        Some(Value::Null) if !line.starts_with(char::is_control) => None,
        _ => trimmed(
            json(value)
                .as_ref()
                .and_then(Value::as_str)
                .unwrap_or(&plain(value)),
        ),
    }
}

/// Too much for the YAML parser, quoted text and lists of it still mean the same in JSON.
fn json(value: &str) -> Option<Value> {
    serde_json::from_str(value).ok()
}

fn items_of(value: &str) -> Vec<String> {
    let parsed = yaml(value).or_else(|| json(value));
    words(&parsed.unwrap_or_else(|| plain(value).into()))
}

/// A list, or text with commas.
fn words(value: &Value) -> Vec<String> {
    let word = |item: &Value| match item {
        // `- cite: this` is a map to YAML and a phrase to its writer.
        Value::Object(map) => map
            .iter()
            .next()
            .and_then(|(key, value)| trimmed(&format!("{key}: {}", value.as_str()?))),
        _ => item.as_str().and_then(trimmed),
    };
    match value {
        Value::Array(items) => items.iter().filter_map(word).collect(),
        Value::String(text) => text.split(',').filter_map(trimmed).collect(),
        _ => Vec::new(),
    }
}

/// The YAML after a key's colon. Scalars stay text, so that 1.10 is not 1.1, and aliases are not expanded.
fn yaml(value: &str) -> Option<Value> {
    let indicators = |line: &str| {
        line.bytes()
            .take_while(|byte| b" -?:".contains(byte))
            .filter(|&b| b != b' ')
            .count()
    };
    let is_text = value.trim_start().starts_with(['"', '\'', '|', '>']);
    if value.len() > MAX_ENTRY_BYTES
        || !is_text && value.bytes().filter(|byte| b"[{".contains(byte)).count() > MAX_BRACKETS
        || !is_text && value.lines().any(|line| indicators(line) > MAX_DEPTH)
    {
        return None;
    }
    let document = format!("key: {value}");
    let mut open: Vec<Vec<Value>> = vec![Vec::new()];
    for event in Parser::new_from_str(&document) {
        let finished = match event.ok()?.0 {
            Event::Scalar(text, ScalarStyle::Plain, ..) if matches!(&*text, "" | "~" | "null") => {
                Value::Null
            }
            Event::Scalar(text, ..) => Value::String(text.into()),
            Event::SequenceStart(..) | Event::MappingStart(..) if open.len() <= MAX_DEPTH => {
                open.push(Vec::new());
                continue;
            }
            Event::SequenceStart(..) | Event::MappingStart(..) | Event::Alias(_) => return None,
            Event::SequenceEnd => Value::Array(open.pop()?),
            Event::MappingEnd => {
                let (mut map, mut items) = (serde_json::Map::new(), open.pop()?.into_iter());
                while let (Some(key), Some(value)) = (items.next(), items.next()) {
                    map.insert(key.as_str()?.to_ascii_lowercase(), value);
                }
                Value::Object(map)
            }
            _ => continue,
        };
        open.last_mut()?.push(finished);
    }
    Some(open.pop()?.first_mut()?.get_mut("key")?.take())
}
