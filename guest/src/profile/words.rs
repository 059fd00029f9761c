//! The small values of a profile, each with the rule that it must meet. The functions are for `deserialize_with`.

use std::marker::PhantomData;
use std::ops::Deref;

use serde::de::{Error as _, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::FIGURE_FORMATS;
use super::mistake::{KEY, Mistake, Parsed};
use crate::data::{AGENTS, Agent};
use crate::parse::json;
use crate::parse::version::Range;
use crate::text;

const MAX_POINTER_BYTES: usize = 256;

/// A rule for a piece of text, and what is kept of text that meets it.
pub trait Rule {
    type Output;

    fn apply(text: String) -> Parsed<Self::Output>;
}

struct Checked<R: Rule>(R::Output);

impl<'de, R: Rule> Deserialize<'de> for Checked<R> {
    fn deserialize<D: Deserializer<'de>>(item: D) -> Result<Self, D::Error> {
        R::apply(String::deserialize(item)?)
            .map(Self)
            .map_err(D::Error::custom)
    }
}

pub fn one<'de, R: Rule, D: Deserializer<'de>>(item: D) -> Result<R::Output, D::Error> {
    Ok(Checked::<R>::deserialize(item)?.0)
}

pub fn optional<'de, R: Rule, D: Deserializer<'de>>(
    item: D,
) -> Result<Option<R::Output>, D::Error> {
    one::<R, D>(item).map(Some)
}

/// A list that may be empty.
pub fn list<'de, R: Rule, D: Deserializer<'de>>(item: D) -> Result<Vec<R::Output>, D::Error> {
    let items = Vec::<Checked<R>>::deserialize(item)?;
    Ok(items.into_iter().map(|checked| checked.0).collect())
}

/// A list of one or more.
pub fn some<'de, R: Rule, D: Deserializer<'de>>(item: D) -> Result<Vec<R::Output>, D::Error> {
    not_empty(list::<R, D>(item)?, "add an item, or remove the key").map_err(D::Error::custom)
}

pub fn not_empty<T>(items: Vec<T>, hint: &str) -> Parsed<Vec<T>> {
    if items.is_empty() {
        return Err(Mistake::new(format!("`{KEY}` is an empty list"), hint));
    }
    Ok(items)
}

/// Any text.
pub struct Text;

impl Rule for Text {
    type Output = String;

    fn apply(text: String) -> Parsed<String> {
        Ok(text)
    }
}

pub struct Identifier;

impl Rule for Identifier {
    type Output = String;

    fn apply(text: String) -> Parsed<String> {
        if text::is_identifier(&text) {
            return Ok(text);
        }
        let hint = if text.starts_with('$') {
            "leave out the $"
        } else {
            "use letters, digits, - and _, with no spaces"
        };
        Err(Mistake::new(format!("`{KEY}` must be a short name"), hint))
    }
}

pub struct Pointer;

impl Rule for Pointer {
    type Output = String;

    fn apply(text: String) -> Parsed<String> {
        if text.starts_with('/') && text.len() <= MAX_POINTER_BYTES {
            return Ok(text);
        }
        let shown = text::shorten(&text, 80);
        Err(Mistake::new(
            format!("`{shown}` is not a JSON pointer"),
            format!("write it like \"/{}\"", shown.replace('.', "/")),
        ))
    }
}

impl Rule for Range {
    type Output = Self;

    fn apply(text: String) -> Parsed<Self> {
        let hint = "write it like \">=1.2, <2\"";
        Self::parse(&text)
            .ok_or_else(|| Mistake::new(format!("`{text}` is not a version range"), hint))
    }
}

/// The one of `known` that `text` is, in any case.
fn among(text: &str, known: &[&str]) -> Parsed<String> {
    match known.iter().find(|word| word.eq_ignore_ascii_case(text)) {
        Some(word) => Ok((*word).into()),
        None => Err(Mistake::unknown(KEY, text, known)),
    }
}

pub struct EnvironmentId;

impl Rule for EnvironmentId {
    type Output = String;

    fn apply(text: String) -> Parsed<String> {
        among(&text, &AGENTS.environments())
    }
}

pub struct OsName;

impl OsName {
    pub const ALL: [&str; 3] = ["linux", "macos", "windows"];
}

impl Rule for OsName {
    type Output = String;

    fn apply(text: String) -> Parsed<String> {
        among(&text, &Self::ALL)
    }
}

pub struct FigureFormat;

impl Rule for FigureFormat {
    type Output = String;

    fn apply(text: String) -> Parsed<String> {
        among(&text, &FIGURE_FORMATS)
    }
}

impl Rule for Agent {
    type Output = &'static Self;

    fn apply(text: String) -> Parsed<&'static Self> {
        let program = among(&text, &AGENTS.commands())?;
        Ok(Self::launched_by(&program).expect("it is one of the programs"))
    }
}

/// Text, a number, a boolean, or a list of those.
#[derive(Deserialize)]
#[serde(try_from = "Value")]
pub struct Literal(pub Value);

impl TryFrom<Value> for Literal {
    type Error = Mistake;

    fn try_from(value: Value) -> Parsed<Self> {
        fn has_table(value: &Value) -> bool {
            value.is_object()
                || value
                    .as_array()
                    .is_some_and(|items| items.iter().any(has_table))
        }
        if has_table(&value) {
            let message = format!("`{KEY}` must be text, a number, a boolean or a list, not table");
            return Err(Mistake::new(message, "put it in quotes"));
        }
        Ok(Self(value))
    }
}

/// A list of literals, each as text.
pub fn spelled<'de, D: Deserializer<'de>>(item: D) -> Result<Vec<String>, D::Error> {
    let literals = Vec::<Literal>::deserialize(item)?;
    let spell = |literal: &Literal| json::scalar(&literal.0).unwrap_or_default();
    Ok(literals.iter().map(spell).collect())
}

/// A table whose keys the author chooses, in the order in which they were written.
pub struct Table<T>(Vec<(String, T)>);

impl<T> Table<T> {
    pub fn position(&self, key: &str) -> Option<usize> {
        self.0.iter().position(|(name, _)| name == key)
    }

    pub fn named(&self, key: &str) -> Option<&T> {
        Some(&self.0[self.position(key)?].1)
    }

    pub fn keys(&self) -> Vec<&str> {
        self.0.iter().map(|(name, _)| name.as_str()).collect()
    }

    pub fn values(&self) -> impl Iterator<Item = &T> {
        self.0.iter().map(|(_, value)| value)
    }
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Deref for Table<T> {
    type Target = [(String, T)];

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Table<T> {
    fn deserialize<D: Deserializer<'de>>(item: D) -> Result<Self, D::Error> {
        item.deserialize_map(TableVisitor(PhantomData))
    }
}

struct TableVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for TableVisitor<T> {
    type Value = Table<T>;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("a table")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut table: A) -> Result<Table<T>, A::Error> {
        let entries = std::iter::from_fn(|| table.next_entry().transpose());
        entries.collect::<Result<_, _>>().map(Table)
    }
}
