//! What keeps `qwen` from starting a headless run.

use super::Qwen;
use crate::clients::Client;
use crate::clients::launch::{Attempt, Clear, Launcher, blocked, unknown};
use crate::clients::login::{self, DotEnv};
use crate::model::LaunchReason;

pub const LAUNCHER: Launcher = Launcher {
    nested_variables: &["QWEN_CODE"],
    login_variables: &[
        "QWEN_OAUTH",
        "OPENAI_API_KEY",
        "GEMINI_API_KEY",
        "GOOGLE_API_KEY",
        "ANTHROPIC_API_KEY",
    ],
    rules: |attempt| is_logged_in(attempt),
    ..Launcher::of_package("@qwen-code/qwen-code")
};

/// Each of these sets of variables chooses a way to log in. A key alone does not.
const LOGINS: [&[&str]; 7] = [
    &["QWEN_OAUTH"],
    &["OPENAI_API_KEY", "OPENAI_BASE_URL", "OPENAI_MODEL"],
    &["OPENAI_API_KEY", "OPENAI_BASE_URL", "QWEN_MODEL"],
    &["GEMINI_API_KEY", "GEMINI_MODEL"],
    &["GOOGLE_API_KEY", "GOOGLE_MODEL"],
    &["GOOGLE_CLOUD_PROJECT", "GOOGLE_MODEL"],
    &["ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL", "ANTHROPIC_MODEL"],
];

fn is_logged_in(attempt: &Attempt) -> Clear {
    let at = &attempt.at;
    if login::selected_type(&Qwen, at).is_some() {
        return Ok(());
    }
    let dotenv = DotEnv::find(at, ".qwen", Qwen.home(at));
    let is_supplied = |names: &&[&str]| names.iter().all(|name| dotenv.supplies(name));
    if LOGINS.iter().any(is_supplied) {
        return Ok(());
    }

    let detail = format!("no way to log in is chosen for {}", attempt.subject());
    let fix =
        "Log in once from a terminal, or set OPENAI_API_KEY, OPENAI_BASE_URL and OPENAI_MODEL.";
    if dotenv.exists() || login::settings_set_variables(&Qwen, at) {
        let detail =
            format!("{detail}, unless a .env file or the variables in its settings choose one");
        return unknown(LaunchReason::NoLogin, detail, fix);
    }
    blocked(LaunchReason::NoLogin, detail, fix)
}
