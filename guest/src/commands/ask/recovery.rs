//! The question after a failed step.

use crate::model::{Choice, Error, Failure, Inquiry, Result};
use crate::{secrets, text};

pub const RECOMMENDED: &str = "auto-fix";

/// The id, label and description of each choice.
const CHOICES: [[&str; 3]; 6] = [
    [
        RECOMMENDED,
        "Auto-fix",
        "Apply a fix and try the step again",
    ],
    ["edit", "Edit", "Change it by hand, then try the step again"],
    ["skip", "Skip", "Leave this step out and go to the next"],
    ["file-issue", "File an issue", "Report the failure"],
    ["continue", "Continue", "Go on as if the step had worked"],
    ["abort", "Abort", "Stop here"],
];

pub fn inquiry(failure: &Failure) -> Result<Inquiry> {
    if failure.step.trim().is_empty() || failure.error.trim().is_empty() {
        return Err(Error::usage(
            "recovery needs the step and its error",
            "recover --step NAME --error TEXT",
        ));
    }
    let choice = |[id, label, description]: [&str; 3]| Choice {
        id: id.into(),
        label: label.into(),
        description: description.into(),
    };
    Ok(Inquiry {
        id: "recover".into(),
        // An error message often quotes the command that failed, login and all.
        text: secrets::scrub(&account(failure)),
        choices: CHOICES.map(choice).into(),
        default_choice: failure.default_choice.clone(),
    })
}

fn account(failure: &Failure) -> String {
    let error = text::shorten(failure.error.trim(), 2000);
    let mut lines = vec![format!("The step \"{}\" failed: {error}", failure.step)];
    if let Some(suggestion) = &failure.suggestion {
        lines.push(format!("Suggested fix: {suggestion}"));
    }
    for fix in &failure.previous_fixes {
        lines.push(format!("Already tried: {fix}"));
    }
    lines.push("How do you want to go on?".into());
    lines.join("\n")
}
