//! Reads TOML into types that derive `Deserialize`, so that every mistake has a position and a suggestion.
//!
//! It stands in for toml's own deserializer, whose errors are finished sentences, and under which serde's `flatten` and
//! `untagged` lose positions. The rules:
//!
//! - An unknown key is a mistake, tables are read in the order in which they were written, and one item may stand for
//!   a list.
//! - A field renamed `$something` is read from the same table as its struct, as with `flatten`.
//! - A table picks the variant of an enum whose name is one of its keys. A newtype variant gets that key's value, and a
//!   struct variant the whole table. Text picks a variant by its name, in any case.
//! - The variants `$text` and `$boolean` take a value of that type, and `$other` takes what no other variant does.

use std::cell::RefCell;
use std::ops::Deref;

use serde::de::value::{StrDeserializer, UsizeDeserializer};
use serde::de::{DeserializeSeed, EnumAccess, MapAccess, SeqAccess, VariantAccess, Visitor};
use serde::{Deserialize, Deserializer};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::mistake::{Mistake, Parsed};
use super::probe::COMPANION_KEYS;
use crate::text;

/// Bounds the reader's own recursion.
const MAX_DEPTH: usize = 48;

type Keys = &'static [&'static str];

/// A value with its position, for the mistakes that show only once the whole file is read.
#[derive(Default, Deserialize)]
#[serde(rename = "$at")]
pub struct At<T> {
    pub value: T,
    pub at: usize,
    /// Where its key is.
    pub key_at: usize,
}

/// Where a value is written does not matter to what it says.
impl<T: PartialEq> PartialEq for At<T> {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl<T> Deref for At<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

pub fn parse(file: &str) -> Parsed<Spanned<DeValue<'_>>> {
    let table = DeTable::parse(file).map_err(|error| Mistake::syntax(&error, file))?;
    Ok(Spanned::new(0..0, DeValue::Table(table.into_inner())))
}

/// A value in the file.
#[derive(Clone, Copy)]
pub struct Item<'a> {
    /// Its key, or that of the list that it is in.
    key: &'a str,
    key_at: usize,
    value: &'a Spanned<DeValue<'a>>,
    depth: usize,
    /// Set when several types are read from this one table.
    shared: Option<&'a RefCell<Claims>>,
}

/// What the types that are read from one table have made of its keys so far.
#[derive(Default)]
struct Claims {
    /// The keys that are spoken for, whether or not the table has them.
    taken: Vec<&'static str>,
    /// The keys that would have picked another variant. They only serve as suggestions.
    offered: Vec<Keys>,
}

impl<'a> Item<'a> {
    /// `name` stands for the value in messages.
    pub fn new(name: &'a str, value: &'a Spanned<DeValue<'a>>) -> Self {
        Self {
            key: name,
            key_at: value.span().start,
            value,
            depth: 0,
            shared: None,
        }
    }

    pub fn read<T: serde::de::DeserializeOwned>(self) -> Parsed<T> {
        self.give(std::marker::PhantomData)
    }

    fn give<'de, S: DeserializeSeed<'de>>(self, seed: S) -> Parsed<S::Value> {
        seed.deserialize(self)
            .map_err(|mistake| self.locate(mistake))
    }

    fn at(self) -> usize {
        self.value.span().start
    }

    fn locate(self, mistake: Mistake) -> Mistake {
        mistake.under(self.key).at(self.at())
    }

    fn expected(self, kind: &str, hint: &str) -> Mistake {
        let actual = self.value.get_ref().type_str();
        Mistake::new(format!("`{}` must be {kind}, not {actual}", self.key), hint)
    }

    fn child(self, key: &'a str, key_at: usize, value: &'a Spanned<DeValue<'a>>) -> Self {
        Self {
            key,
            key_at,
            value,
            depth: self.depth + 1,
            shared: None,
        }
    }

    /// The items of a list, or the value itself as the only one.
    fn items(self) -> Vec<Self> {
        match self.value.get_ref() {
            DeValue::Array(items) => items
                .iter()
                .map(|item| self.child(self.key, self.key_at, item))
                .collect(),
            _ => vec![self],
        }
    }

    /// The values of a table, in the order in which they were written.
    fn entries(self) -> Parsed<Vec<Self>> {
        let Some(table) = self.value.get_ref().as_table() else {
            let hint = format!("write {} = {{ key = \"value\" }}", self.key);
            return Err(self.expected("a table", &hint));
        };
        if self.depth > MAX_DEPTH {
            let message = format!("tables are nested more than {MAX_DEPTH} deep");
            return Err(Mistake::new(message, "give a part a name in [probes]"));
        }
        let mut entries: Vec<Self> = table
            .iter()
            .map(|(key, value)| self.child(key.get_ref(), key.span().start, value))
            .collect();
        entries.sort_unstable_by_key(|entry| entry.at());
        Ok(entries)
    }

    fn get(self, key: &str) -> Option<Self> {
        let (key, value) = self.value.get_ref().as_table()?.get_key_value(key)?;
        Some(self.child(key.get_ref(), key.span().start, value))
    }

    /// Reads from this table with `read`. The type that came to the table first answers for the keys that nobody took.
    fn claiming<T>(self, read: impl FnOnce(Item, &RefCell<Claims>) -> Parsed<T>) -> Parsed<T> {
        let own = RefCell::default();
        let claims = self.shared.unwrap_or(&own);
        let shared = Some(claims);
        let value = read(Item { shared, ..self }, claims)?;
        if self.shared.is_none() {
            self.refuse_unclaimed(&own.borrow())?;
        }
        Ok(value)
    }

    fn refuse_unclaimed(self, claims: &Claims) -> Parsed<()> {
        let keys = self
            .value
            .get_ref()
            .as_table()
            .into_iter()
            .flat_map(|table| table.keys());
        let unclaimed = keys.filter(|key| !claims.taken.contains(&key.get_ref().as_ref()));
        let Some(key) = unclaimed.min_by_key(|key| key.span().start) else {
            return Ok(());
        };
        let mut known = Vec::new();
        text::extend_new(&mut known, claims.taken.clone());
        text::extend_new(&mut known, claims.offered.concat());
        known.retain(|key| !key.starts_with('$'));
        Err(Mistake::unknown_key(key.get_ref(), self.key, &known).at(key.span().start))
    }

    /// What a struct with these fields is read from: each key with its value.
    fn fields(self, fields: Keys, claims: &RefCell<Claims>) -> Parsed<Entries<'a>> {
        let mut entries = self.entries()?;
        claims.borrow_mut().taken.extend(fields);
        entries.retain(|entry| !entry.key.starts_with('$') && fields.contains(&entry.key));
        let mut entries: Vec<_> = entries
            .into_iter()
            .map(|entry| (entry.key, entry))
            .collect();
        let mut flattened = fields
            .iter()
            .filter(|field| field.starts_with('$'))
            .peekable();
        if flattened.peek().is_none() {
            // Checked first, because a misspelt key is also a missing one.
            self.refuse_unclaimed(&claims.borrow())?;
        }
        entries.extend(flattened.map(|field| (*field, self)));
        Ok(Entries::new(entries))
    }

    /// The variant that this value picks.
    fn choose(
        self,
        name: &'static str,
        variants: Keys,
        claims: &RefCell<Claims>,
    ) -> Parsed<Choice<'a>> {
        let choice = |variant, content| Choice {
            name,
            variants,
            variant,
            content,
            whole: self,
        };
        let by_type = match self.value.get_ref() {
            DeValue::String(_) => "$text",
            DeValue::Boolean(_) => "$boolean",
            _ => "",
        };
        if variants.contains(&by_type) {
            return Ok(choice(by_type, self));
        }
        if let Some((variant, content)) = self.keys_among(variants).next() {
            claims.borrow_mut().taken.push(variant);
            return Ok(choice(variant, content));
        }
        claims.borrow_mut().offered.push(variants);
        if variants.contains(&"$other") {
            return Ok(choice("$other", self));
        }
        if name == "probe" && self.value.get_ref().is_table() {
            return Err(self.without_subject(variants, &mut claims.borrow_mut()));
        }
        let word = self.text()?;
        match variants.iter().find(|it| it.eq_ignore_ascii_case(word)) {
            Some(variant) => Ok(choice(variant, self)),
            None => Err(Mistake::unknown(self.key, word, variants)),
        }
    }

    /// Those of `wanted` that this table has, with their values.
    fn keys_among(self, wanted: Keys) -> impl Iterator<Item = (&'static str, Self)> {
        let keys = wanted.iter().filter(|key| !key.starts_with('$'));
        keys.filter_map(move |key| Some((*key, self.get(key)?)))
    }

    fn without_subject(self, subjects: Keys, claims: &mut Claims) -> Mistake {
        claims.taken.extend(COMPANION_KEYS);
        self.refuse_unclaimed(claims).err().unwrap_or_else(|| {
            Mistake::new(
                format!("`{}` does not say what to look at", self.key),
                format!("add one of {}", text::list(subjects, "or")),
            )
        })
    }

    fn text(self) -> Parsed<&'a str> {
        let text = self.value.get_ref().as_str();
        text.ok_or_else(|| match self.entries().as_deref() {
            // A dot in a bare key, such as a file's name, starts a table.
            Ok([inner]) if inner.key_at == self.key_at + self.key.len() + 1 => {
                let hint = format!(
                    "put the whole key in quotes: \"{}.{}\"",
                    self.key, inner.key
                );
                self.expected("text", &hint)
            }
            _ => self.expected("text", "put it in quotes"),
        })
    }
}

impl<'de> Deserializer<'de> for Item<'_> {
    type Error = Mistake;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Parsed<V::Value> {
        let unfit = || self.expected("text, a number, a boolean or a list", "put it in quotes");
        match self.value.get_ref() {
            DeValue::String(text) => visitor.visit_str(text),
            DeValue::Boolean(value) => visitor.visit_bool(*value),
            DeValue::Integer(number) => {
                let number = i64::from_str_radix(number.as_str(), number.radix());
                visitor.visit_i64(number.map_err(|_| unfit())?)
            }
            DeValue::Float(number) => {
                let number = serde_json::from_str(number.as_str());
                visitor.visit_f64(number.map_err(|_| unfit())?)
            }
            DeValue::Array(_) => self.deserialize_seq(visitor),
            DeValue::Table(_) => self.deserialize_map(visitor),
            DeValue::Datetime(_) => Err(unfit()),
        }
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Parsed<V::Value> {
        match self.value.get_ref() {
            DeValue::Boolean(value) => visitor.visit_bool(*value),
            _ => Err(self.expected("a boolean", "write true or false, without quotes")),
        }
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Parsed<V::Value> {
        visitor.visit_str(self.text()?)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Parsed<V::Value> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Parsed<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Parsed<V::Value> {
        visitor.visit_seq(Items(self.items().into_iter()))
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Parsed<V::Value> {
        let entries = self.entries()?.into_iter().map(|entry| (entry.key, entry));
        visitor.visit_map(Entries::new(entries.collect()))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &str,
        fields: Keys,
        visitor: V,
    ) -> Parsed<V::Value> {
        if name == "$at" {
            return visitor.visit_seq(Positioned {
                item: self,
                step: 0,
            });
        }
        self.claiming(|table, claims| visitor.visit_map(table.fields(fields, claims)?))
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: Keys,
        visitor: V,
    ) -> Parsed<V::Value> {
        self.claiming(|item, claims| visitor.visit_enum(item.choose(name, variants, claims)?))
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Parsed<V::Value> {
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str bytes byte_buf unit unit_struct tuple tuple_struct identifier
    }
}

struct Items<'a>(std::vec::IntoIter<Item<'a>>);

impl<'de> SeqAccess<'de> for Items<'_> {
    type Error = Mistake;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Parsed<Option<S::Value>> {
        self.0.next().map(|item| item.give(seed)).transpose()
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.0.len())
    }
}

struct Entries<'a> {
    left: std::vec::IntoIter<(&'a str, Item<'a>)>,
    value: Option<Item<'a>>,
}

impl<'a> Entries<'a> {
    fn new(entries: Vec<(&'a str, Item<'a>)>) -> Self {
        Self {
            left: entries.into_iter(),
            value: None,
        }
    }
}

impl<'de> MapAccess<'de> for Entries<'_> {
    type Error = Mistake;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Parsed<Option<S::Value>> {
        let Some((key, value)) = self.left.next() else {
            return Ok(None);
        };
        self.value = Some(value);
        let key = seed.deserialize(StrDeserializer::<Mistake>::new(key));
        key.map(Some).map_err(|mistake| mistake.at(value.key_at))
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Parsed<S::Value> {
        self.value
            .take()
            .expect("serde asks for the key first")
            .give(seed)
    }
}

/// The three fields of an [`At`].
struct Positioned<'a> {
    item: Item<'a>,
    step: usize,
}

impl<'de> SeqAccess<'de> for Positioned<'_> {
    type Error = Mistake;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Parsed<Option<S::Value>> {
        self.step += 1;
        let position = match self.step {
            1 => return self.value(seed).map(Some),
            2 => self.item.at(),
            _ => self.item.key_at,
        };
        seed.deserialize(UsizeDeserializer::new(position)).map(Some)
    }
}

impl Positioned<'_> {
    /// A value that shares its table with others is where the first key that it took is.
    fn value<'de, S: DeserializeSeed<'de>>(&mut self, seed: S) -> Parsed<S::Value> {
        let Some(claims) = self.item.shared else {
            return self.item.give(seed);
        };
        let taken_before = claims.borrow().taken.len();
        let value = self.item.give(seed)?;
        let first_taken = claims.borrow().taken.get(taken_before).copied();
        if let Some(entry) = first_taken.and_then(|key| self.item.get(key)) {
            self.item = entry;
        }
        Ok(value)
    }
}

/// The variant of an enum that a value picked.
struct Choice<'a> {
    /// The enum's name.
    name: &'static str,
    variants: Keys,
    variant: &'static str,
    /// The value under the variant's key, or else the whole.
    content: Item<'a>,
    whole: Item<'a>,
}

impl Choice<'_> {
    /// Refuses the key of a second variant, unless it is among this one's `fields`.
    fn refuse_rival(&self, fields: Keys) -> Parsed<()> {
        let mut others = self.whole.keys_among(self.variants).skip(1);
        let Some((rival, value)) = others.find(|(key, _)| !fields.contains(key)) else {
            return Ok(());
        };
        let message = format!(
            "this {} has both `{}` and `{rival}`",
            self.name, self.variant
        );
        let hint = "split it in two, inside `all = [...]` or `any = [...]`";
        Err(Mistake::new(message, hint).at(value.at()))
    }
}

impl<'de> EnumAccess<'de> for Choice<'_> {
    type Error = Mistake;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Parsed<(S::Value, Self)> {
        let variant = seed.deserialize(StrDeserializer::<Mistake>::new(self.variant))?;
        Ok((variant, self))
    }
}

impl<'de> VariantAccess<'de> for Choice<'_> {
    type Error = Mistake;

    fn unit_variant(self) -> Parsed<()> {
        // `$other` is picked by the absence of a key. Any other is a word, and never a table's key.
        if self.variant != "$other" {
            self.whole.text()?;
        }
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Parsed<S::Value> {
        self.refuse_rival(&[])?;
        self.content.give(seed)
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Parsed<V::Value> {
        self.content.deserialize_seq(visitor)
    }

    fn struct_variant<V: Visitor<'de>>(self, fields: Keys, visitor: V) -> Parsed<V::Value> {
        self.refuse_rival(fields)?;
        self.whole.deserialize_struct(self.name, fields, visitor)
    }
}
