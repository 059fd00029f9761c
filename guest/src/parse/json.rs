//! JSON with limits, and the pruning that keeps unrelated settings out of recordings.

use serde_json::{Map, Value};

/// Each object costs some hundred bytes of memory, however short its text.
const MAX_OBJECTS: usize = 250_000;

/// The error is a cause such as `is not valid JSON: expected value at line 2 column 9`. It quotes nothing.
pub fn parse(text: &str) -> Result<Value, String> {
    if text.len() > MAX_OBJECTS && text.bytes().filter(|&byte| byte == b'{').count() > MAX_OBJECTS {
        return Err(format!("has more than {MAX_OBJECTS} objects"));
    }
    serde_json::from_str(text).map_err(|error| {
        let remedy = match text.as_bytes().get(end_of_valid(text, &error) - 1) {
            Some(b'/' | b'#') if error.is_syntax() => "; remove the comment",
            Some(b'`') if error.is_syntax() => "; remove the code fence",
            _ => "",
        };
        format!("is not valid JSON: {error}{remedy}")
    })
}

/// The offset just past the byte at which parsing stopped.
fn end_of_valid(text: &str, error: &serde_json::Error) -> usize {
    text.split_inclusive('\n')
        .take(error.line().saturating_sub(1))
        .map(str::len)
        .sum::<usize>()
        + error.column().max(1)
}

/// Text that fails to parse in the same way at the same place, with the words blanked.
pub fn blank_broken(text: &str) -> String {
    let error = serde_json::from_str::<Value>(text).err();
    let end = error.as_ref().map_or(1, |error| end_of_valid(text, error));
    // Where the size of a number is the fault, its digits stay.
    let is_too_large = error.is_some_and(|it| it.to_string().starts_with("number out of range"));
    let is_other = |byte: u8| !is_too_large || !b"0123456789.eE+-".contains(&byte);
    let number = text
        .bytes()
        .take(end)
        .rposition(is_other)
        .map_or(0, |at| at + 1);
    let (mut in_string, mut escaped, mut hex_digits) = (false, false, 0_u8);
    let blank = |(at, byte): (usize, u8)| {
        let kept = match byte {
            b'{' | b'"' | b'\\' | ..b' ' => byte,
            _ if at >= end => b' ',
            b'/' | b'#' | b'`' => byte,
            0x80.. => b'x',
            // The first two digits of a `\u` escape tell whether it is half of a pair.
            _ if hex_digits > 2 || hex_digits > 0 && !byte.is_ascii_hexdigit() => byte,
            _ if in_string && !escaped => b'a',
            b'1'..=b'9' if at < number => b'1',
            _ => byte,
        };
        hex_digits = if escaped && byte == b'u' {
            4
        } else {
            hex_digits.saturating_sub(1)
        };
        in_string ^= byte == b'"' && !escaped;
        escaped = in_string && byte == b'\\' && !escaped;
        char::from(kept)
    };
    text.bytes().enumerate().map(blank).collect()
}

/// The keys of a JSON pointer.
pub fn steps(pointer: &str) -> Vec<String> {
    pointer
        .split('/')
        .skip(1)
        .map(|step| step.replace("~1", "/").replace("~0", "~"))
        .collect()
}

/// Only what `pointers` reach. A step `*` stands for every key or index.
pub fn prune(value: Value, pointers: &[&str]) -> Value {
    if pointers.contains(&"") {
        return value;
    }
    let below = |key: &str| -> Vec<&str> {
        let rest = |pointer: &&'_ str| pointer[1..].find('/').map_or(pointer.len(), |at| at + 1);
        let split = pointers
            .iter()
            .map(|pointer| pointer.split_at(rest(pointer)));
        split
            .filter(|(step, _)| matches!(&step[1..], step if step == "*" || step == key))
            .map(|(_, rest)| rest)
            .collect()
    };
    match value {
        Value::Object(object) => {
            let kept = object.into_iter().filter_map(|(key, value)| {
                let below = below(&key);
                (!below.is_empty()).then(|| (key, prune(value, &below)))
            });
            Value::Object(kept.fold(Map::new(), |mut object, (key, value)| {
                object.insert(key, value);
                object
            }))
        }
        Value::Array(items) => Value::Array(
            items
                .into_iter()
                .map(|item| prune(item, &below("*")))
                .collect(),
        ),
        _ => Value::Null,
    }
}

/// A document that has only `leaf`, where `document` has `steps`.
pub fn only(document: &Value, steps: &[String], leaf: Value) -> Value {
    let Some((step, rest)) = steps.split_first() else {
        return leaf;
    };
    match (document, step.parse::<usize>()) {
        (Value::Array(items), Ok(index)) if index < items.len() => {
            let mut kept = vec![Value::Null; index];
            kept.push(only(&items[index], rest, leaf));
            Value::Array(kept)
        }
        _ => object([(step, only(&document[step], rest, leaf))]),
    }
}

pub fn object<const N: usize>(fields: [(&str, Value); N]) -> Value {
    let mut object = Map::new();
    for (key, value) in fields {
        object.insert(key.into(), value);
    }
    Value::Object(object)
}

/// A string, number or boolean as text.
pub fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

/// A string that is not empty.
pub fn text(value: &Value) -> Option<&str> {
    value.as_str().filter(|text| !text.is_empty())
}

/// The items of an array, or the value itself as the only one.
pub fn one_or_many(value: &Value) -> &[Value] {
    match value {
        Value::Array(items) => items,
        Value::Null => &[],
        _ => std::slice::from_ref(value),
    }
}
