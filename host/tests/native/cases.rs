//! Every case in tests/cases. CONTRIBUTING.md describes the format.

use std::fs;

use serde_json::Value;

use crate::support::{Scratch, checkout};

pub fn all() -> Vec<Value> {
    let files = fs::read_dir(checkout("tests/cases"))
        .unwrap()
        .map(|entry| fs::read(entry.unwrap().path()).unwrap());
    files
        .flat_map(|bytes| serde_json::from_slice::<Vec<Value>>(&bytes).unwrap())
        .collect()
}

pub fn strings(list: &Value) -> Vec<&str> {
    list.as_array()
        .into_iter()
        .flatten()
        .map(|item| item.as_str().unwrap())
        .collect()
}

fn pairs_up(wanted: &[Value], got: &[&Value]) -> bool {
    let Some((first, rest)) = wanted.split_first() else {
        return true;
    };
    (0..got.len())
        .any(|at| matches(first, got[at]) && pairs_up(rest, &[&got[..at], &got[at + 1..]].concat()))
}

pub fn matches(wanted: &Value, got: &Value) -> bool {
    match (wanted, got) {
        (_, Value::String(text)) if wanted["$has"].is_array() => strings(&wanted["$has"])
            .iter()
            .all(|word| text.to_lowercase().contains(&word.to_lowercase())),
        (_, Value::Array(items)) if let Some(only) = wanted["$only"].as_array() => {
            only.len() == items.len() && pairs_up(only, &items.iter().collect::<Vec<_>>())
        }
        (Value::Object(wanted), Value::Object(got)) => {
            wanted.iter().all(|(key, value)| match key.as_str() {
                "$text" => matches(
                    value,
                    &got.values()
                        .filter_map(Value::as_str)
                        .collect::<Vec<_>>()
                        .join(" ")
                        .into(),
                ),
                _ => got.get(key).is_some_and(|got| matches(value, got)),
            })
        }
        (Value::Array(wanted), Value::Array(items))
            if wanted.first().is_some_and(Value::is_object) =>
        {
            pairs_up(wanted, &items.iter().collect::<Vec<_>>())
        }
        _ => wanted == got,
    }
}

#[test]
fn every_case_passes_and_replays_from_its_recording() {
    let (scratch, cases) = (Scratch::new(), all());
    assert!(cases.len() > 200);
    let mut failures = Vec::new();
    for case in &cases {
        let args = [&strings(&case["args"])[..], &["--json"]].concat();
        let ran = scratch.replay(&case["snapshot"], &args);
        let recording = scratch.replay(&case["snapshot"], &[&["record"], &args[..]].concat());
        let leaks = strings(&case["never"])
            .iter()
            .any(|word| ran.all().contains(word) || recording.all().contains(word));
        if ran.code != case["exit"] || !matches(&case["expect"], &ran.json()) || leaks {
            failures.push(format!(
                "{}: {}\nwanted {}\ngot {}",
                case["name"],
                case["why"],
                case["expect"],
                ran.all()
            ));
        } else if ran.code != 2 && scratch.replay(&recording.json(), &args).stdout != ran.stdout {
            failures.push(format!(
                "{}: the recording gives another report\n{}",
                case["name"], recording.stdout
            ));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}
