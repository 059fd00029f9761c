//! Making any one file of a case unreadable leaves each answer the same, or unknown.

use serde_json::Value;

use crate::machine::Machine;
use crate::shuffle::Shuffle;
use crate::worlds::PROFILE;
use crate::{cases, run};

/// An integration is `unavailable` when its skill cannot be read.
const UNKNOWN: [&str; 3] = ["unknown", "needs-input", "unavailable"];
/// The reasons for one answer. Another of them may show when a file is hidden.
const NO: [&str; 4] = ["disabled", "not-found", "not-installed", "other-project"];

fn report(world: &Value, case: &Value) -> Value {
    let args = cases::args(case, PROFILE);
    let args: Vec<&str> = args.iter().map(String::as_str).collect();
    let outcome = run(&Machine::new(world, Shuffle::NONE), &[&args]);
    serde_json::from_str(&outcome.stdout).unwrap_or_default()
}

/// The definite answers of a report, each after its name.
fn answers(report: &Value) -> Vec<(String, Value)> {
    let mut all = vec![
        ("status".to_owned(), report["status"].clone()),
        ("verdict".to_owned(), report["verdict"].clone()),
        ("provider".to_owned(), report["active_provider"].clone()),
    ];
    for (list, key) in [
        ("checks", "passed"),
        ("integrations", "status"),
        ("plugins", "state"),
    ] {
        let items = report[list].as_array().into_iter().flatten();
        all.extend(items.map(|item| (format!("{list} {}", item["id"]), item[key].clone())));
    }
    let facts = report["facts"].as_object().into_iter().flatten();
    all.extend(facts.map(|(name, value)| (format!("fact {name}"), value.clone())));
    all.retain(|(_, answer)| !answer.is_null() && !UNKNOWN.iter().any(|word| answer == word));
    for (_, answer) in all
        .iter_mut()
        .filter(|(_, answer)| NO.iter().any(|word| answer == word))
    {
        *answer = "no".into();
    }
    all
}

/// What `after` says for sure that `before` did not.
fn contradictions(before: &Value, after: &Value) -> Vec<String> {
    let was = answers(before);
    let changed = answers(after)
        .into_iter()
        .filter(|answer| !was.contains(answer));
    let mut found: Vec<String> = changed
        .map(|(name, answer)| format!("{name} became {answer}"))
        .collect();
    let ids = |report: &Value, list: &str| {
        let items = report[list].as_array().into_iter().flatten();
        items.map(|item| item["id"].clone()).collect::<Vec<_>>()
    };
    for list in ["plugins", "skills"] {
        if after["complete"] == true && ids(after, list) != ids(before, list) {
            found.push(format!("the {list} changed, and are called complete"));
        }
    }
    found
}

#[test]
fn an_unreadable_file_leaves_each_answer_the_same_or_unknown() {
    let (mut tried, mut failures) = (0, Vec::new());
    for case in cases::all() {
        let mut world = case["snapshot"].clone();
        world[PROFILE] = cases::profile(&case).into();
        let before = report(&world, &case);
        for path in world["files"]
            .as_object()
            .into_iter()
            .flat_map(|files| files.keys())
        {
            // Without its session record, the disk answers for skills, as it does under a client that keeps none.
            if path.ends_with(".jsonl") && world[PROFILE].to_string().contains("skill") {
                continue;
            }
            let mut damaged = world.clone();
            damaged["files"][path] = Value::Null;
            tried += 1;
            let found = contradictions(&before, &report(&damaged, &case));
            if !found.is_empty() {
                failures.push(format!(
                    "{} without {path}: {}",
                    case["name"],
                    found.join("; ")
                ));
            }
        }
    }
    assert!(tried > 1000);
    assert!(
        failures.is_empty(),
        "{} of {tried}:\n{}",
        failures.len(),
        failures.join("\n")
    );
}
