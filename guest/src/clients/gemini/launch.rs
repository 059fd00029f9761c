//! What keeps `gemini -p` from starting.

use super::{Gemini, settings};
use crate::clients::formats::trusted_folders::Trust;
use crate::clients::launch::{Attempt, Clear, Launcher, blocked, unknown};
use crate::clients::login::{self, DotEnv, is_set};
use crate::clients::{Client, Place};
use crate::model::LaunchReason;

pub const LAUNCHER: Launcher = Launcher {
    nested_variables: &["GEMINI_CLI"],
    login_variables: &LOGIN_VARIABLES,
    rules: |attempt| {
        warn_if_untrusted(attempt);
        is_logged_in(attempt)
    },
    ..Launcher::of_package("@google/gemini-cli")
};

const API_KEY: &str = "GEMINI_API_KEY";
/// The first two count with any value, and the others when they are exactly `true`.
const LOGIN_VARIABLES: [&str; 6] = [
    API_KEY,
    "GOOGLE_GEMINI_BASE_URL",
    "GOOGLE_GENAI_USE_GCA",
    "GOOGLE_GENAI_USE_VERTEXAI",
    "CLOUD_SHELL",
    "GEMINI_CLI_USE_COMPUTE_ADC",
];
const LOGIN_FIX: &str = "Log in once from a terminal, or set GEMINI_API_KEY.";
/// Earlier releases run in any folder, and refuse the flag.
const TRUSTING_RELEASES: &str = "<0.39.1";

fn warn_if_untrusted(attempt: &Attempt) {
    let at = &attempt.at;
    if attempt.is_release(TRUSTING_RELEASES) == Some(true) {
        return;
    }
    let trust = at
        .machine
        .unwatched(|| at.machine.watching(|| settings::trust(at)));
    let finding = match (&trust.value, trust.unread()) {
        (Trust::Given, _) => return,
        (_, None) => "does not trust this folder, so a headless run needs",
        (_, Some(_)) => "may not trust this folder, and a headless run then needs",
    };
    at.machine
        .warn(format!("Gemini CLI {finding} --skip-trust"));
}

fn is_logged_in(attempt: &Attempt) -> Clear {
    let at = &attempt.at;
    let dotenv = || DotEnv::find(at, ".gemini", Gemini.home(at));
    match login::selected_type(&Gemini, at).as_deref() {
        Some("gemini-api-key") if is_set(at.machine, API_KEY) || dotenv().supplies(API_KEY) => {
            Ok(())
        }
        Some("gemini-api-key") => unknown(
            LaunchReason::NoLogin,
            format!(
                "its settings choose an API key, and {API_KEY} is not set; a stored key cannot be seen"
            ),
            LOGIN_FIX,
        ),
        Some(_) => Ok(()),
        None if has_login_variable(at) => Ok(()),
        None => takes_login_from(&dotenv(), attempt),
    }
}

fn has_login_variable(at: &Place) -> bool {
    let (values, switches) = LOGIN_VARIABLES.split_at(2);
    let is_true = |name: &&str| at.machine.var(name).as_deref() == Some("true");
    values.iter().any(|name| is_set(at.machine, name)) || switches.iter().any(is_true)
}

fn takes_login_from(dotenv: &DotEnv, attempt: &Attempt) -> Clear {
    if dotenv.supplies(API_KEY) {
        return Ok(());
    }
    let detail = format!("no way to log in is chosen for {}", attempt.subject());
    if dotenv.exists() {
        let detail = format!("{detail}, unless a .env file chooses one");
        return unknown(LaunchReason::NoLogin, detail, LOGIN_FIX);
    }
    blocked(LaunchReason::NoLogin, detail, LOGIN_FIX)
}
