//! What keeps `gemini` from starting.

use crate::clients::launch::Launcher;

pub const LAUNCHER: Launcher = Launcher {
    package: "@google/gemini-cli",
    nested_variables: &["GEMINI_CLI"],
    login_variables: &[],
    rules: |_| Ok(()),
};
