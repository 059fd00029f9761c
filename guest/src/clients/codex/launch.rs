//! What keeps `codex exec` from starting.

use super::Codex;
use crate::clients::launch::{Attempt, Clear, Launcher, unknown};
use crate::clients::login::is_set;
use crate::clients::{Client, Place};
use crate::model::LaunchReason;
use crate::parse::document::Format;
use crate::world::host::Entry;
use crate::world::{Fault, Machine, Reach};

pub const LAUNCHER: Launcher = Launcher {
    nested_variables: &["CODEX_THREAD_ID"],
    login_variables: &LOGIN_VARIABLES,
    rules: |attempt| {
        warn_outside_git(attempt.at.machine);
        is_logged_in(attempt)
    },
    ..Launcher::of_package("@openai/codex")
};

/// It does not take `OPENAI_API_KEY` for a login.
const LOGIN_VARIABLES: [&str; 2] = ["CODEX_API_KEY", "CODEX_ACCESS_TOKEN"];
/// With one of these, the login is some provider's own, or is kept where it cannot be seen.
const LOGIN_SETTINGS: [&str; 2] = ["/model_provider", "/cli_auth_credentials_store"];

/// Its error speaks of trust, but trusting the folder does not help.
fn warn_outside_git(machine: &Machine) {
    let Some(cwd) = machine.cwd() else {
        return;
    };
    let mut folders = machine.paths.upwards(&cwd);
    if !folders.any(|folder| may_be_a_repository(machine, folder)) {
        machine.warn(
            "this folder is in no Git repository, so `codex exec` needs --skip-git-repo-check"
                .into(),
        );
    }
}

/// A worktree's `.git` is a file. An empty `.git` folder, such as its own sandbox leaves behind, does not count.
fn may_be_a_repository(machine: &Machine, folder: &str) -> bool {
    let git = machine.paths.join(folder, ".git");
    match machine.locate(&git) {
        Ok(found) if found.entry == Entry::Folder => {
            machine.exists(&machine.paths.join(&git, "HEAD"))
        }
        Err(Fault::Absent) => false,
        _ => true,
    }
}

fn is_logged_in(attempt: &Attempt) -> Clear {
    let at = &attempt.at;
    if LOGIN_VARIABLES.iter().any(|name| is_set(at.machine, name)) || has_login_on_disk(at) {
        return Ok(());
    }
    unknown(
        LaunchReason::NoLogin,
        format!("no login for {} is visible", attempt.subject()),
        "Run `codex login`, or set CODEX_API_KEY.",
    )
}

fn has_login_on_disk(at: &Place) -> bool {
    let Some(home) = Codex.home(at) else {
        return false;
    };
    if at.machine.exists(&at.join(&home, "auth.json")) {
        return true;
    }
    let path = at.join(&home, "config.toml");
    let config = at
        .machine
        .read_names(&path, Reach::Anywhere, Format::Toml, &LOGIN_SETTINGS);
    config.is_ok_and(|config| LOGIN_SETTINGS.iter().any(|it| config.pointer(it).is_some()))
}
