//! What keeps `copilot -p` from starting, or from doing its work.

use super::Copilot;
use crate::clients::launch::{Attempt, Clear, Launcher, unknown};
use crate::clients::login::is_set;
use crate::clients::{Client, Place};
use crate::model::LaunchReason;
use crate::parse::document::Format;
use crate::parse::json;
use crate::world::Reach;

pub const LAUNCHER: Launcher = Launcher {
    nested_variables: &["COPILOT_CLI"],
    login_variables: &LOGIN_VARIABLES,
    rules: |attempt| {
        warn_of_refused_tools(&attempt.at);
        is_logged_in(attempt)
    },
    ..Launcher::of_package("@github/copilot")
};

/// The last names another provider of models, with which it needs no login at GitHub.
const LOGIN_VARIABLES: [&str; 4] = [
    "COPILOT_GITHUB_TOKEN",
    "GH_TOKEN",
    "GITHUB_TOKEN",
    "COPILOT_PROVIDER_BASE_URL",
];

/// The run itself ends with 0.
fn warn_of_refused_tools(at: &Place) {
    if !at.machine.flag("COPILOT_ALLOW_ALL") {
        let warning = "`copilot -p` refuses each tool that needs approval, unless it is given --allow-tool or --allow-all-tools";
        at.machine.warn(warning.into());
    }
}

fn is_logged_in(attempt: &Attempt) -> Clear {
    let at = &attempt.at;
    if LOGIN_VARIABLES.iter().any(|name| is_set(at.machine, name)) || has_stored_account(at) {
        return Ok(());
    }
    unknown(
        LaunchReason::NoLogin,
        format!(
            "no login for {} is visible; one of the GitHub CLI cannot be seen",
            attempt.subject()
        ),
        "Run `copilot login`, or set COPILOT_GITHUB_TOKEN.",
    )
}

fn has_stored_account(at: &Place) -> bool {
    let Some(path) = Copilot.home(at).map(|home| at.join(&home, "config.json")) else {
        return false;
    };
    let config = at
        .machine
        .read_names(&path, Reach::Anywhere, Format::Jsonc, &["/loggedInUsers"]);
    config.is_ok_and(|it| !json::one_or_many(&it["loggedInUsers"]).is_empty())
}
