//! Reads the fields that this crate gives as text, although a report's JSON has more structure there.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer};
use serde_json::Value;

fn text(value: Value) -> String {
    match value {
        Value::String(text) => text,
        other => other.to_string(),
    }
}

pub fn value<'de, D: Deserializer<'de>>(json: D) -> Result<String, D::Error> {
    Value::deserialize(json).map(text)
}

pub fn optional<'de, D: Deserializer<'de>>(json: D) -> Result<Option<String>, D::Error> {
    Ok(Option::deserialize(json)?.map(text))
}

pub fn values<'de, D: Deserializer<'de>>(json: D) -> Result<BTreeMap<String, String>, D::Error> {
    let entries = BTreeMap::<String, Value>::deserialize(json)?.into_iter();
    Ok(entries.map(|(key, value)| (key, text(value))).collect())
}

pub fn messages<'de, D: Deserializer<'de>>(json: D) -> Result<Vec<String>, D::Error> {
    #[derive(Deserialize)]
    struct Warning {
        message: String,
    }

    let warnings = Vec::<Warning>::deserialize(json)?.into_iter();
    Ok(warnings.map(|warning| warning.message).collect())
}
