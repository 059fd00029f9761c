//! Collects what a command read, as a snapshot that replays to the same report.
//!
//! Readers add excerpts, never whole files, so what they did not use cannot end up in a bug report.

use std::collections::BTreeMap;

use serde_json::{Map, Value};

use super::Paths;
use crate::model::Capability;
use crate::parse::json;
use crate::secrets::WITHHELD;
use crate::world::host::{Entry, Refusal};

#[derive(Default)]
pub struct Recording {
    top: Value,
    prompt: Option<Vec<String>>,
    paths: BTreeMap<String, Seen>,
}

#[derive(Default)]
struct Seen {
    entry: Option<Entry>,
    /// Its word in the snapshot's `kinds`.
    kind: Option<&'static str>,
    excerpts: Vec<String>,
    json: Option<Value>,
}

impl Recording {
    /// Merges a value into a top-level key.
    pub fn set(&mut self, key: &str, value: Value) {
        if !value.is_null() {
            merge(&mut self.top, json::object([(key, value)]));
        }
    }

    pub(super) fn variable(&mut self, name: &str, value: &str) {
        self.set("env", json::object([(name, value.into())]));
    }

    pub fn prompt(&mut self, excerpt: String) {
        add(self.prompt.get_or_insert_default(), excerpt);
    }

    fn seen(&mut self, real: &str) -> &mut Seen {
        self.paths.entry(real.into()).or_default()
    }

    pub(super) fn entry(&mut self, real: &str, entry: &Result<Option<Entry>, Refusal>) {
        match entry {
            Ok(None) | Err(Refusal::Denied) => {}
            Ok(entry) => self.seen(real).entry.clone_from(entry),
            Err(_) => self.seen(real).kind = Some("hidden"),
        }
    }

    pub(super) fn refusal(&mut self, real: &str, refusal: Refusal) {
        self.seen(real).kind = Some(match refusal {
            Refusal::TooLarge => "too-large",
            Refusal::NotGranted => "not-granted",
            _ => "unreadable",
        });
    }

    pub fn not_executable(&mut self, real: &str) {
        self.seen(real).kind.get_or_insert("not-executable");
    }

    pub fn excerpt(&mut self, real: &str, excerpt: String) {
        add(&mut self.seen(real).excerpts, excerpt);
    }

    pub fn json(&mut self, real: &str, part: Value) {
        merge(self.seen(real).json.get_or_insert_default(), part);
    }

    pub(super) fn finish(mut self, os: &str, style: Paths, denied: &[Capability]) -> Value {
        let (mut files, mut links, mut kinds, mut folders) =
            (Map::new(), Map::new(), Map::new(), Vec::new());
        for (path, seen) in &self.paths {
            let below = format!("{path}{}", style.separator());
            let is_implied = self
                .paths
                .range(below.clone()..)
                .next()
                .is_some_and(|(next, _)| next.starts_with(&below));
            match &seen.entry {
                Some(Entry::Folder) if is_implied => {}
                Some(Entry::Folder) => folders.push(Value::from(path.as_str())),
                Some(Entry::Link(target)) => {
                    drop(links.insert(path.clone(), target.as_str().into()))
                }
                _ => drop(files.insert(path.clone(), seen.text().into())),
            }
            let kind = if seen.entry == Some(Entry::Special) {
                Some("special")
            } else {
                seen.kind
            };
            kinds.extend(kind.map(|kind| (path.clone(), kind.into())));
        }
        for (key, map) in [("files", files), ("links", links), ("kinds", kinds)] {
            self.set(key, (!map.is_empty()).then_some(map).into());
        }
        self.set("folders", (!folders.is_empty()).then_some(folders).into());
        let denied: Vec<&str> = denied.iter().map(|it| it.id()).collect();
        self.set("denied", (!denied.is_empty()).then_some(denied).into());
        self.set(
            "prompt",
            self.prompt
                .as_ref()
                .map(|excerpts| excerpts.join("\n"))
                .into(),
        );
        self.set("env", json::object([]));
        self.set("os", os.into());
        self.set("schema", 1.into());
        self.top
    }
}

impl Seen {
    fn text(&self) -> String {
        match (&self.json, self.excerpts.join("\n")) {
            (Some(document), text) if text.is_empty() => document.to_string(),
            // Read both ways, the file must stay JSON and still hold the words that were looked for.
            (Some(document), text) => {
                let mut document = document.clone();
                merge(&mut document, json::object([("(excerpts)", text.into())]));
                document.to_string()
            }
            (None, text) => text,
        }
    }
}

fn add(excerpts: &mut Vec<String>, excerpt: String) {
    if !excerpt.is_empty() && !excerpts.contains(&excerpt) {
        excerpts.push(excerpt);
    }
}

/// Of two readings of one value, the one that shows more stays: a replay masks it again where it was masked.
fn merge(into: &mut Value, part: Value) {
    match (into, part) {
        (Value::Object(into), Value::Object(part)) => {
            part.into_iter()
                .for_each(|(key, value)| merge(into.entry(key).or_insert(Value::Null), value));
        }
        (Value::Array(into), Value::Array(part)) => {
            into.resize(into.len().max(part.len()), Value::Null);
            into.iter_mut()
                .zip(part)
                .for_each(|(into, part)| merge(into, part));
        }
        (into, part) if into.is_null() || into == WITHHELD && !part.is_null() => *into = part,
        _ => {}
    }
}
