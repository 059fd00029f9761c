//! Every case in tests/cases, through the real command. CONTRIBUTING.md describes the format.

#[path = "../../../tests/support/cases.rs"]
mod format;

pub use format::{all, matches, strings};
use format::{args, profile};
use serde_json::Value;

use crate::support::Scratch;

/// The case's command line, with its own profile saved in the working folder, and so in the snapshot's.
pub fn command_line(case: &Value, scratch: &Scratch) -> Vec<String> {
    scratch.write("project/case.toml", profile(case).unwrap_or_default());
    args(case, "case.toml")
}

/// What is wrong with the answer to `case`.
fn fault(case: &Value, scratch: &Scratch) -> Option<String> {
    let line = command_line(case, scratch);
    let args: Vec<&str> = line.iter().map(String::as_str).collect();
    let ran = scratch.replay(&case["snapshot"], &args);
    if ran.code != case["exit"] || !matches(&case["expect"], &ran.json()) {
        return Some(format!("wanted {}\ngot {}", case["expect"], ran.all()));
    }

    let recording = scratch.replay(&case["snapshot"], &[&["record"], &args[..]].concat());
    if let Some(word) = format::leak(case, &ran.all(), &recording.all()) {
        return Some(format!(
            "`{word}` leaked:\n{}{}",
            ran.all(),
            recording.all()
        ));
    }

    let differs = ran.code != 2 && scratch.replay(&recording.json(), &args).stdout != ran.stdout;
    differs.then(|| format!("the recording gives another report\n{}", recording.stdout))
}

#[test]
fn every_case_passes_and_replays_from_its_recording() {
    let (scratch, cases) = (Scratch::new(), all());
    assert!(cases.len() > 200);
    let mut failures = Vec::new();
    for case in &cases {
        if let Some(fault) = fault(case, &scratch) {
            failures.push(format!("{}: {}\n{fault}", case["name"], case["why"]));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}
