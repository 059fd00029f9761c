//! The cases in tests/cases. The conformance suite runs each through the real command.

#[allow(dead_code, reason = "the guest's tests use the rest")]
#[path = "../../../tests/support/cases.rs"]
mod format;

pub use format::{all, matches};
use format::{args, profile};
use serde_json::Value;

use crate::support::Scratch;

/// The case's command line, with its own profile saved in the working folder, and so in the snapshot's.
pub fn command_line(case: &Value, scratch: &Scratch) -> Vec<String> {
    scratch.write("project/case.toml", profile(case).unwrap_or_default());
    args(case, "case.toml")
}
