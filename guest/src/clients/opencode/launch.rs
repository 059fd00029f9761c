//! How `opencode` is installed. It needs no login, because it falls back on a free model.

use crate::clients::launch::Launcher;

pub const LAUNCHER: Launcher = Launcher {
    nested_variables: &["OPENCODE"],
    ..Launcher::of_package("opencode-ai")
};
