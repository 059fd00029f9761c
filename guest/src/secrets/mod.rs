//! Keeps secrets out of reports and recordings.
//!
//! A value is masked where it is read, as far as its [`Exposure`] says, so that no probe can test what it may not show.
//! Every report then passes through [`masked`] on its way out, whatever its text came from.

mod logins;
mod settings;
mod words;

use std::any::Any;
use std::convert::Infallible;
use std::ops::{ControlFlow, Range};

use serde_json::Value;
use traversable::{TraversableMut, VisitorMut};

use crate::data::{CREDENTIAL_FILES, KEY_FILES, SECRET_VARIABLES};
use crate::text;

/// Stands for a value that is there and is not shown.
pub const WITHHELD: &str = "(withheld)";

/// How much of a value its reader needs.
#[derive(Clone, Copy)]
pub enum Exposure<'a> {
    /// Only whether it is there.
    Presence,
    /// Only whether it is one of these, in any case.
    Compared(&'a [String]),
    /// The value, less anything shaped like a credential.
    Shown,
}

impl Exposure<'_> {
    pub fn mask(self, value: &str) -> String {
        match self {
            _ if value.trim().is_empty() => String::new(),
            Self::Shown => scrub(value),
            Self::Compared(known) if text::is_among(value.trim(), known) => value.trim().into(),
            _ => WITHHELD.into(),
        }
    }
}

/// Whether a variable with this name holds a secret.
pub fn is_secret_name(name: &str) -> bool {
    text::glob_any(
        SECRET_VARIABLES,
        &name.to_ascii_uppercase().replace(['-', ' '], "_"),
    )
}

/// Whether a key, field or parameter holds a secret. Unlike a variable, it may be `pwd`, `db.pass` or `dbPass`.
pub fn is_secret_key(key: &str) -> bool {
    let mut name = String::from("_");
    let mut follows_lower_case = false;
    for c in key.chars() {
        if follows_lower_case && c.is_ascii_uppercase() {
            name.push('_');
        }
        follows_lower_case = c.is_ascii_lowercase();
        name.push(if c == '.' { '_' } else { c });
    }
    is_secret_name(key) || is_secret_name(&name)
}

pub fn is_credential_file(path: &str) -> bool {
    text::path_matches(CREDENTIAL_FILES, path)
}

/// Whether a file may be opened for the names of its keys. `real` is `path` with its links followed.
pub fn may_read_keys(path: &str, real: &str) -> bool {
    let is_key_file = |path| text::path_matches(KEY_FILES, path);
    is_key_file(path) && (is_key_file(real) || !is_credential_file(real))
}

/// `text` with each secret of a known shape replaced by [`WITHHELD`]. The three submodules each know some shapes.
pub fn scrub(text: &str) -> String {
    without_secrets(text).unwrap_or_else(|| text.into())
}

/// `None` when there is none.
fn without_secrets(text: &str) -> Option<String> {
    let mut secrets: Vec<Range<usize>> = Vec::new();
    logins::find(text, &mut secrets);
    settings::find(text, &mut secrets);
    words::find(text, &mut secrets);
    secrets.retain(|secret| !secret.is_empty());
    secrets.sort_unstable_by_key(|secret| secret.start);

    let mut shown = String::from(&text[..secrets.first()?.start]) + WITHHELD;
    let mut end = secrets[0].end;
    for secret in &secrets[1..] {
        if secret.start > end {
            shown.extend([&text[end..secret.start], WITHHELD]);
        }
        end = end.max(secret.end);
    }
    Some(shown + &text[end..])
}

/// The report with every text in it scrubbed. A new field is covered without a word; `#[traverse(skip)]` exempts one.
pub fn masked<Report: TraversableMut>(mut report: Report) -> Report {
    let ControlFlow::Continue(()) = report.traverse_mut(&mut Masking);
    report
}

/// Scrubs every string in a JSON value, keys included.
pub fn mask_json(value: &mut Value) {
    match value {
        Value::String(text) => mask_text(text),
        Value::Array(items) => items.iter_mut().for_each(mask_json),
        Value::Object(fields) => {
            for (mut key, mut value) in std::mem::take(fields) {
                mask_text(&mut key);
                mask_json(&mut value);
                fields.insert(key, value);
            }
        }
        Value::Null | Value::Bool(_) | Value::Number(_) => {}
    }
}

fn mask_text(text: &mut String) {
    if let Some(shown) = without_secrets(text) {
        *text = shown;
    }
}

struct Masking;

impl VisitorMut for Masking {
    type Break = Infallible;

    fn enter_mut(&mut self, part: &mut dyn Any) -> ControlFlow<Infallible> {
        if let Some(text) = part.downcast_mut() {
            mask_text(text);
        } else if let Some(value) = part.downcast_mut() {
            mask_json(value);
        }
        ControlFlow::Continue(())
    }
}

/// How far the bytes from `start` keep satisfying `belongs`.
fn end_of_run(text: &str, start: usize, belongs: impl Fn(u8) -> bool) -> usize {
    start + text[start..].bytes().take_while(|&b| belongs(b)).count()
}

fn is_quote(byte: u8) -> bool {
    matches!(byte, b'"' | b'\'' | b'`')
}

/// Whether a word after a secret's name goes on with the sentence, as in `--token is required`.
fn is_prose(word: &str) -> bool {
    const PROSE: &[&str] = &[
        "and",
        "are",
        "auth",
        "authentication",
        "cannot",
        "expired",
        "flag",
        "for",
        "has",
        "header",
        "in",
        "invalid",
        "is",
        "missing",
        "must",
        "no",
        "none",
        "not",
        "option",
        "or",
        "required",
        "requires",
        "set",
        "to",
        "token",
        "tokens",
        "unknown",
        "unset",
        "was",
        "with",
    ];
    text::is_among(word.trim_end_matches(['.', ',', ';', ':']), PROSE)
}

#[cfg(test)]
mod tests;
