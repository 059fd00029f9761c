//! A tool call's arguments. Each is read by name, so that an error can name it.

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::model::{Error, Result};
use crate::parse::json;

pub struct Arguments(Map<String, Value>);

impl Arguments {
    pub fn parse(text: &str) -> Result<Self> {
        json::parse_object(text)
            .map(Self)
            .map_err(|cause| wrong(&format!("the object {cause}")))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// `null` is the same as leaving it out.
    pub fn optional<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        let given = self.0.get(name).filter(|value| !value.is_null());
        let read = given.map(T::deserialize).transpose();
        read.map_err(|cause| wrong(&format!("{name}: {cause}")))
    }

    pub fn required<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        self.optional(name)?
            .ok_or_else(|| wrong(&format!("missing field `{name}`")))
    }

    pub fn bring_an_answer(&self) -> bool {
        let answers = self.0.get("answers").and_then(Value::as_object);
        self.0.get("answer").is_some_and(Value::is_string)
            || answers.is_some_and(|answers| !answers.is_empty())
    }
}

fn wrong(cause: &str) -> Error {
    Error::usage(&format!("wrong arguments: {cause}"), "")
}
