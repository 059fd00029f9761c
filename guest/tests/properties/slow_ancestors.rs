//! A host that must start a program to list the ancestors is asked only when the answer may depend on them.

use serde_json::{Value, json};

use crate::machine::{Machine, SLOW_ANCESTORS};
use crate::shuffle::Shuffle;
use crate::worlds::PROFILE;
use crate::{cases, run};

/// The report without what the ancestors only add to, and whether they were listed.
fn answer(world: &Value, args: &[String]) -> (Value, bool) {
    let machine = Machine::new(world, Shuffle::NONE);
    let args: Vec<&str> = args.iter().map(String::as_str).collect();
    let mut report: Value =
        serde_json::from_str(&run(&machine, &[&args]).stdout).unwrap_or_default();
    for pointer in ["", "/detection"] {
        if let Some(Value::Object(detection)) = report.pointer_mut(pointer) {
            detection
                .retain(|key, _| !["evidence", "chain", "chain_ordered"].contains(&key.as_str()));
        }
    }
    (report, machine.listed_ancestors.get())
}

#[test]
fn sparing_the_ancestors_changes_no_answer() {
    let (mut spared, mut changed) = (0, Vec::new());
    for case in cases::all() {
        let (mut world, args) = (case["snapshot"].clone(), cases::args(&case, PROFILE));
        world[PROFILE] = cases::profile(&case).into();
        let (usual, _) = answer(&world, &args);
        world[SLOW_ANCESTORS] = json!(true);
        let (sparing, was_listed) = answer(&world, &args);
        spared += usize::from(!was_listed && world["ancestors"].is_array());
        if sparing != usual {
            changed.push(format!("{}: {usual} became {sparing}", case["name"]));
        }
    }
    assert!(changed.is_empty(), "{}", changed.join("\n"));
    assert!(spared > 3, "{spared}");
}
