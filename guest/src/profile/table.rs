//! Reads TOML values so that every mistake has a position and a suggestion.

use serde_json::Value;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::text;

pub struct Mistake {
    /// A byte offset in the profile.
    pub at: usize,
    pub message: String,
    pub hint: String,
}

pub type Parsed<T> = Result<T, Mistake>;

pub fn syntax_hint(text: &str, at: usize) -> &'static str {
    let start = text[..text.floor_char_boundary(at)]
        .rfind('\n')
        .map_or(0, |newline| newline + 1);
    match text[start..].lines().next().unwrap_or_default() {
        line if line.contains(['“', '”', '‘', '’']) => {
            "replace the curly quotes with straight ones"
        }
        line if line.contains(['\u{a0}', '\u{200b}', '\u{3000}']) => {
            "this line has an invisible space; type it again"
        }
        line if line.contains('\\') => "put a path with backslashes in 'single quotes'",
        _ => "a line is `key = \"text\"`, `[table]` or `[[list-item]]`, and a key appears once",
    }
}

#[derive(Clone, Copy)]
pub struct Item<'a> {
    pub key: &'a str,
    pub value: &'a DeValue<'a>,
    pub at: usize,
    /// What `${id}` stands for.
    id: Option<&'a str>,
}

#[derive(Clone, Copy)]
pub struct Table<'a> {
    name: &'a str,
    entries: &'a DeTable<'a>,
    pub at: usize,
    id: Option<&'a str>,
}

impl<'a> Item<'a> {
    fn child(self, value: &'a Spanned<DeValue<'a>>) -> Self {
        Self {
            value: value.get_ref(),
            at: value.span().start,
            ..self
        }
    }

    pub fn mistake<T>(self, message: String, hint: &str) -> Parsed<T> {
        Err(Mistake {
            at: self.at,
            message,
            hint: hint.into(),
        })
    }

    fn expected<T>(self, kind: &str, hint: &str) -> Parsed<T> {
        self.mistake(
            format!(
                "`{}` must be {kind}, not {}",
                self.key,
                self.value.type_str()
            ),
            hint,
        )
    }

    pub fn text(self) -> Parsed<String> {
        match (self.value.as_str(), self.id) {
            (Some(text), Some(id)) => Ok(text.replace("${id}", id)),
            (Some(text), None) => Ok(text.into()),
            (None, _) => self.expected("text", "put it in quotes"),
        }
    }

    pub fn identifier(self) -> Parsed<String> {
        let name = self.text()?;
        if text::is_identifier(&name) {
            return Ok(name);
        }
        self.mistake(
            format!("`{}` must be a short name", self.key),
            "use letters, digits, - and _, with no spaces",
        )
    }

    pub fn one_of(self, known: &[&'static str]) -> Parsed<&'static str> {
        let given = self.text()?;
        match known.iter().find(|word| word.eq_ignore_ascii_case(&given)) {
            Some(word) => Ok(word),
            None => self.mistake(
                format!("unknown {} `{}`", self.key, text::shorten(&given, 80)),
                &text::suggest(&given, known),
            ),
        }
    }

    pub fn boolean(self) -> Parsed<bool> {
        self.value.as_bool().map_or_else(
            || self.expected("a boolean", "write true or false, without quotes"),
            Ok,
        )
    }

    /// The items of a list, or the value itself as the only one.
    pub fn each(self) -> Vec<Self> {
        self.value.as_array().map_or(vec![self], |items| {
            items.iter().map(|item| self.child(item)).collect()
        })
    }

    pub fn texts(self) -> Parsed<Vec<String>> {
        let items = self.each();
        if items.is_empty() {
            return self.mistake(
                format!("`{}` is an empty list", self.key),
                "add an item, or remove the key",
            );
        }
        items.into_iter().map(Self::text).collect()
    }

    /// A table with keys of the author's choosing.
    pub fn map(self) -> Parsed<Table<'a>> {
        match self.value.as_table() {
            Some(entries) => Ok(Table {
                name: self.key,
                entries,
                at: self.at,
                id: self.id,
            }),
            None => self.expected(
                "a table",
                &format!("write [{}], or {{ key = \"value\" }}", self.key),
            ),
        }
    }

    pub fn table(self, keys: &[&str]) -> Parsed<Table<'a>> {
        self.map()?.allowing(keys)
    }

    pub fn json(self) -> Parsed<Value> {
        let number = match self.value {
            DeValue::String(_) => return self.text().map(Value::String),
            DeValue::Boolean(value) => return Ok(Value::Bool(*value)),
            DeValue::Array(_) => {
                return self
                    .each()
                    .into_iter()
                    .map(Self::json)
                    .collect::<Parsed<_>>()
                    .map(Value::Array);
            }
            DeValue::Integer(number) => i64::from_str_radix(number.as_str(), number.radix())
                .ok()
                .map(Value::from),
            DeValue::Float(number) => serde_json::from_str(number.as_str()).ok(),
            _ => None,
        };
        number.map_or_else(
            || self.expected("text, a number, a boolean or a list", "put it in quotes"),
            Ok,
        )
    }
}

impl<'a> Table<'a> {
    pub fn root(entries: &'a DeTable<'a>) -> Self {
        Self {
            name: "the profile",
            entries,
            at: 0,
            id: None,
        }
    }

    pub fn allowing(self, keys: &[&str]) -> Parsed<Self> {
        match self
            .entries
            .keys()
            .filter(|key| !keys.contains(&&**key.get_ref()))
            .min_by_key(|key| key.span().start)
        {
            None => Ok(self),
            Some(key) => Err(Mistake {
                at: key.span().start,
                message: format!(
                    "unknown key `{}` in {}",
                    text::shorten(key.get_ref(), 80),
                    self.name
                ),
                hint: text::suggest(key.get_ref(), keys),
            }),
        }
    }

    pub fn for_id(self, id: &'a str) -> Self {
        Self {
            id: Some(id),
            ..self
        }
    }

    /// In the order in which they were written.
    pub fn items(self) -> Vec<Item<'a>> {
        let item = |(key, value): (&'a Spanned<toml::de::DeString>, &'a Spanned<DeValue<'a>>)| {
            (
                value.span().start,
                Item {
                    key: key.get_ref(),
                    value: value.get_ref(),
                    at: value.span().start,
                    id: self.id,
                },
            )
        };
        let mut items: Vec<(usize, Item)> = Vec::new();
        for (at, item) in self.entries.iter().map(item) {
            items.insert(
                items.partition_point(|(earlier, _)| *earlier <= at),
                (at, item),
            );
        }
        items.into_iter().map(|(_, item)| item).collect()
    }

    pub fn get(self, key: &'a str) -> Option<Item<'a>> {
        self.entries.get(key).map(|value| Item {
            key,
            value: value.get_ref(),
            at: value.span().start,
            id: self.id,
        })
    }

    pub fn need(self, key: &'a str) -> Parsed<Item<'a>> {
        self.get(key).ok_or_else(|| Mistake {
            at: self.at,
            message: format!("{} has no `{key}`", self.name),
            hint: format!("add `{key} = ...` to it"),
        })
    }

    pub fn text(self, key: &'a str) -> Parsed<Option<String>> {
        self.get(key).map(Item::text).transpose()
    }

    pub fn texts(self, key: &'a str) -> Parsed<Vec<String>> {
        self.get(key).map_or(Ok(Vec::new()), Item::texts)
    }

    pub fn flag(self, key: &'a str) -> Parsed<bool> {
        self.get(key).map_or(Ok(false), Item::boolean)
    }

    /// The items of an optional list.
    pub fn list(self, key: &'a str) -> Vec<Item<'a>> {
        self.get(key).map(Item::each).unwrap_or_default()
    }

    /// The entries of an optional table with keys of the author's choosing.
    pub fn entries(self, key: &'a str) -> Parsed<Vec<Item<'a>>> {
        self.get(key)
            .map_or(Ok(Vec::new()), |item| Ok(item.map()?.items()))
    }
}
