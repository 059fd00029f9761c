//! `record` on real files.

use crate::support::{SECRET, SKILL, Scratch};

#[test]
fn a_recording_replays_and_holds_nothing_unrelated() {
    let scratch = Scratch::new()
        .env("TURSO_URL", "libsql://db.example")
        .env("TURSO_AUTH_TOKEN", SECRET)
        .env("UNRELATED", SECRET);
    let plugin = scratch.install("waggle-turso", "turso-provider");
    scratch.write(
        &format!("{plugin}/skills/turso-provider/SKILL.md"),
        format!("{SKILL}{SECRET} PROVIDER_PLUGIN_ROOT"),
    );
    scratch.write(
        "project/.claude/settings.json",
        format!(r#"{{"env": {{"OTHER": "{SECRET}"}}, "model": "{SECRET}"}}"#),
    );
    scratch.write(
        "project/.claude/settings.local.json",
        format!("{{\"env\": {{\"A\": \"{SECRET}\"}},\n}}"),
    );
    scratch
        .write("dotfiles/linked/SKILL.md", SKILL)
        .link("home/.claude/skills/linked", "dotfiles/linked");
    scratch
        .write("home/.claude/skills/binary/SKILL.md", b"\0\x01")
        .link("home/.claude/skills/loop", "home/.claude/skills/loop");
    scratch.write(
        "project/CLAUDE.md",
        format!("{SECRET}\nAGENTIC_TASKS_PROVIDER: notion\n"),
    );
    scratch.write(
        "project/PAPER_CONTEXT.md",
        format!("Title: {SECRET}\nIntegrations: generate-image, {SECRET}\n"),
    );
    scratch.write(
        "project/prompt.txt",
        format!("{SECRET}\n<application_details>In Cowork, {SECRET}</application_details>"),
    );
    scratch.write("bin/task-master", "not executable");

    for args in [
        &["detect", "--prompt-file", "prompt.txt"][..],
        &["plugins"],
        &["check", "waggle"],
        &[
            "check",
            "agentic-tasks",
            "--tools",
            "notion-search,mcp__sqlite__query",
        ],
        &["check", "scientific-paper-writer"],
        &["check", "taskmaster"],
    ] {
        let live = scratch.run(&[args, &["--json"]].concat());
        let recording = scratch.run(&[&["record"], args].concat());
        recording.says(0, &[]).never(SECRET).never("UNRELATED");
        let operands: Vec<&str> = args
            .iter()
            .copied()
            .take_while(|arg| !arg.starts_with("--"))
            .chain(["--json"])
            .collect();
        let replayed = Scratch::new().replay(&recording.json(), &operands);
        assert_eq!(
            (replayed.code, replayed.stdout),
            (live.code, live.stdout),
            "{args:?}"
        );
    }
}

#[test]
fn a_snapshot_reads_nothing_of_the_machine() {
    let scratch = Scratch::new().env("CLAUDECODE", "1");
    scratch.install("waggle-sqlite", "sqlite-provider");
    let world = serde_json::json!({"env": {"HOME": scratch.path("home")}});
    scratch.replay(&world, &["is", "agent"]).says(1, &[]);
    scratch
        .replay(&world, &["plugins"])
        .says(0, &["0 of 0 plugins"]);
}
