//! Verdicts from real installs. The stand-in program leaves a trace of every start.

use std::fs;

use crate::support::Scratch;

const PACKAGE: &str = "lib/node_modules/@anthropic-ai/claude-code";

fn installed(version: &str, body: &str) -> Scratch {
    let scratch = Scratch::new()
        .env("CLAUDECODE", "1")
        .env("CLAUDE_CODE_CHILD_SESSION", "1");
    scratch.script(
        &format!("{PACKAGE}/cli.js"),
        &format!("echo \"$*\" >> \"$HOME/started\"\n{body}"),
    );
    scratch.write(
        &format!("{PACKAGE}/package.json"),
        format!(r#"{{"name": "@anthropic-ai/claude-code", "version": "{version}"}}"#),
    );
    scratch.link("bin/claude", &format!("{PACKAGE}/cli.js"));
    scratch
}

fn starts(scratch: &Scratch) -> String {
    fs::read_to_string(scratch.path("home/started")).unwrap_or_default()
}

#[test]
fn nothing_starts_without_a_probe() {
    let scratch = installed("2.1.74", "");
    scratch
        .run(&["spawn", "claude"])
        .says(1, &["nested-guard", "2.1.74", "Unset        CLAUDECODE"]);
    scratch.write(
        "project/.taskmaster/config.json",
        r#"{"models": {"main": {"provider": "claude-code"}}}"#,
    );
    scratch
        .run(&["check", "taskmaster", "--set", "spawn-policy=evidence"])
        .says(1, &["2.1.74 refuses"]);
    scratch
        .replay(&serde_json::json!({}), &["spawn", "claude", "--probe"])
        .says(2, &["cannot run in a snapshot"]);
    assert_eq!(starts(&scratch), "");
}

#[test]
fn a_probe_asks_for_the_version_and_the_login() {
    for (login, code, verdict) in [(0, 0, "claude: ok"), (1, 1, "blocked (no-login)")] {
        let scratch = installed(
            "unknown",
            &format!("[ \"$1\" = auth ] && exit {login}\necho '2.1.358 (Claude Code)'"),
        );
        scratch
            .run(&["spawn", "claude"])
            .says(3, &["version-unknown"]);
        scratch
            .run(&["spawn", "claude", "--probe"])
            .says(code, &[verdict, "2.1.358"]);
        assert_eq!(starts(&scratch), "--version\nauth status\n");
    }
}

#[test]
fn an_old_release_is_never_given_words_that_it_would_take_for_a_prompt() {
    let scratch = installed("2.1.39", "echo 2.1.39").env("ANTHROPIC_API_KEY", "fake");
    scratch.run(&["spawn", "claude", "--probe"]).says(0, &[]);
    assert_eq!(starts(&scratch), "--version\n");
}

#[test]
fn a_probe_that_hangs_is_ended() {
    installed("2.1.358", "exec /bin/sleep 600")
        .run(&["spawn", "claude", "--probe"])
        .says(3, &["did not finish in time"]);
}

#[test]
fn another_tools_version_in_the_path_is_not_the_programs() {
    let scratch = Scratch::new().env("CLAUDECODE", "1");
    scratch
        .script(".nvm/versions/node/v2.1.50/bin/claude", "")
        .link("bin/claude", ".nvm/versions/node/v2.1.50/bin/claude");
    scratch.write(
        ".nvm/package.json",
        r#"{"name": "nvm", "version": "2.1.50"}"#,
    );
    scratch
        .run(&["spawn", "claude"])
        .says(3, &["version-unknown"]);
    scratch
        .write("bin/codex", "not executable")
        .run(&["spawn", "codex"])
        .says(1, &["not-installed"]);
}
