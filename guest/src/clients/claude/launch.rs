//! What keeps `claude` from starting.

use super::{in_config, settings};
use crate::clients::launch::{Attempt, Clear, Launcher, blocked, unknown};
use crate::clients::{Claude, Client, Location};
use crate::model::LaunchReason;
use crate::parse::json;
use crate::parse::version::Range;
use crate::secrets::Exposure;
use crate::world::Machine;

pub const LAUNCHER: Launcher = Launcher {
    package: "@anthropic-ai/claude-code",
    nested_variables: &[GUARD_VARIABLE, STRIPPING_MARKER],
    login_variables: &LOGIN_VARIABLES,
    rules: |attempt| {
        passes_guard(attempt)?;
        is_logged_in(attempt)
    },
};

/// These releases refuse to start when the variable is exactly 1.
const GUARDED_RELEASES: &str = ">=2.1.40, <=2.1.74";
const GUARD_VARIABLE: &str = "CLAUDECODE";

/// A parent of these releases keeps one login variable from its children. Only they set the marker.
const STRIPPING_RELEASES: &str = ">=2.1.172";
const STRIPPED_VARIABLE: &str = "CLAUDE_CODE_OAUTH_TOKEN";
const STRIPPING_MARKER: &str = "CLAUDE_CODE_CHILD_SESSION";

const LOGIN_VARIABLES: [&str; 6] = [
    "ANTHROPIC_API_KEY",
    "ANTHROPIC_AUTH_TOKEN",
    STRIPPED_VARIABLE,
    "CLAUDE_CODE_USE_BEDROCK",
    "CLAUDE_CODE_USE_VERTEX",
    "CLAUDE_CODE_USE_FOUNDRY",
];
const LOGIN_SETTINGS: [&str; 4] = [
    "/apiKeyHelper",
    "/env/ANTHROPIC_API_KEY",
    "/env/ANTHROPIC_AUTH_TOKEN",
    "/env/CLAUDE_CODE_OAUTH_TOKEN",
];
const LOGIN_FIX: &str =
    "Log in once from a terminal, or set ANTHROPIC_API_KEY, which children inherit.";

fn passes_guard(attempt: &mut Attempt) -> Clear {
    let is_nested = attempt.machine.var(GUARD_VARIABLE).as_deref() == Some("1");
    let is_guarded = attempt.is_release(GUARDED_RELEASES);
    if !is_nested || is_guarded == Some(false) {
        return Ok(());
    }

    attempt.unset_env.push(GUARD_VARIABLE);
    let subject = attempt.subject();
    let remedy = format!("Launch it without {GUARD_VARIABLE} in its environment");
    if is_guarded.is_none() {
        return unknown(
            LaunchReason::VersionUnknown,
            format!(
                "the version of {subject} is not known, and releases {GUARDED_RELEASES} refuse to start inside \
                 another session"
            ),
            format!("{remedy}, or ask again with --probe or --target-version."),
        );
    }
    blocked(
        LaunchReason::NestedGuard,
        format!("{subject} refuses to start inside another session"),
        format!("{remedy}, or update it."),
    )
}

fn is_logged_in(attempt: &Attempt) -> Clear {
    match login_by_probe(attempt) {
        Some(true) => Ok(()),
        Some(false) => blocked(
            LaunchReason::NoLogin,
            "`claude auth status` finds no login",
            LOGIN_FIX,
        ),
        None if !parent_strips_login(attempt) || has_login(attempt) => Ok(()),
        None => unknown(
            LaunchReason::NoLogin,
            format!(
                "no login is visible, and this session keeps {STRIPPED_VARIABLE} from its children; one in a \
                 keychain cannot be seen"
            ),
            format!("{LOGIN_FIX} --probe asks the program itself."),
        ),
    }
}

fn login_by_probe(attempt: &Attempt) -> Option<bool> {
    // An older release would take these arguments for a prompt, and call a model.
    if !attempt.is_release(STRIPPING_RELEASES)? {
        return None;
    }
    let probed = attempt.probe(&["auth", "status"])?.ok()?;
    Some(probed.code? == 0)
}

fn parent_strips_login(attempt: &Attempt) -> bool {
    let by_version =
        parent_version(attempt).and_then(|it| Range::parse(STRIPPING_RELEASES)?.contains(it));
    by_version.unwrap_or_else(|| attempt.machine.flag(STRIPPING_MARKER))
}

/// The version of the session that runs the caller, if it is one of Claude Code.
fn parent_version<'a>(attempt: &Attempt<'a>) -> Option<&'a str> {
    let parent = attempt.detected.report.agent.as_ref()?;
    let version = parent.version.as_deref();
    version.filter(|_| parent.id == Claude.id())
}

fn has_login(attempt: &Attempt) -> bool {
    let machine = attempt.machine;
    if LOGIN_VARIABLES.iter().any(|name| machine.flag(name)) {
        return true;
    }
    let at = &(attempt.place)();
    in_config(at, ".credentials.json").is_some_and(|path| machine.exists(&path))
        || settings::files(at).iter().any(|it| sets_login(machine, it))
}

fn sets_login(machine: &Machine, file: &Location) -> bool {
    let read = machine.peek_json(&file.path, file.reach);
    let Some((real, settings)) = machine.or_warn(&file.path, read) else {
        return false;
    };
    LOGIN_SETTINGS.iter().any(|pointer| {
        let value = settings.pointer(pointer).and_then(json::scalar);
        let masked = Exposure::Presence.mask(&value.unwrap_or_default());
        if masked.is_empty() {
            return false;
        }
        let excerpt = json::only(&settings, &json::steps(pointer), masked.into());
        machine.note(|recording| recording.json(&real, excerpt));
        true
    })
}
