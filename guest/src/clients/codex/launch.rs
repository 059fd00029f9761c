//! What keeps `codex` from starting.

use crate::clients::launch::Launcher;

pub const LAUNCHER: Launcher = Launcher {
    package: "@openai/codex",
    nested_variables: &["CODEX_THREAD_ID"],
    login_variables: &[],
    rules: |_| Ok(()),
};
