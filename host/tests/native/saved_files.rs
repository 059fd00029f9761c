//! Files as people and Windows save them give the clean file's result.

use std::fs;

use crate::support::{Scratch, checkout};

type Save = fn(&str) -> Vec<u8>;

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}")
        .replace('\n', "\r\n")
        .encode_utf16()
        .flat_map(bytes)
        .collect()
}

const SAVES: [(&str, Save); 8] = [
    ("byte-order mark", |text| format!("\u{feff}{text}").into()),
    ("CRLF", |text| text.replace('\n', "\r\n").into()),
    ("CR", |text| text.replace('\n', "\r").into()),
    ("UTF-16 LE", |text| utf16(text, u16::to_le_bytes)),
    ("UTF-16 BE", |text| utf16(text, u16::to_be_bytes)),
    ("trailing spaces", |text| text.replace('\n', "  \n").into()),
    ("blank lines around", |text| {
        format!("\n\n{text}\n\n").into()
    }),
    ("no final newline", |text| text.trim_end().into()),
];

#[test]
fn every_file_may_be_saved_in_any_way() {
    let scratch = Scratch::new().env("CLAUDECODE", "1");
    let plugin = scratch.install("claude-scientific-writer", "generate-image");
    scratch.write(
        "project/PAPER_CONTEXT.md",
        "# Paper\nIntegrations:\n  generate-image: enabled\n",
    );
    scratch.write(
        "project/CLAUDE.md",
        "# Notes\nAGENTIC_TASKS_PROVIDER: sqlite\n",
    );
    scratch.write(
        "project/.taskmaster/config.json",
        "{\n\"models\": {\"main\": {\"provider\": \"claude-code\", \"modelId\": \"m\"}}\n}\n",
    );
    scratch.write(
        "project/own.toml",
        fs::read(checkout("guest/profiles/scientific-paper-writer.toml")).unwrap(),
    );
    scratch.write(
        "project/world.json",
        "{\n\"env\": {\"GEMINI_CLI\": \"1\"}\n}\n",
    );

    let skill = format!("{plugin}/skills/generate-image/SKILL.md");
    for (file, args, proof) in [
        (
            "home/.claude/plugins/installed_plugins.json",
            &["plugins"][..],
            "\"scope\": \"user\"",
        ),
        ("home/.claude/settings.json", &["plugins"], "enabled in"),
        (&skill, &["plugins"], "1.10"),
        (
            "project/PAPER_CONTEXT.md",
            &["check", "scientific-paper-writer"],
            "partial",
        ),
        (
            "project/CLAUDE.md",
            &[
                "check",
                "agentic-tasks",
                "--tools",
                "notion-search,mcp__sqlite__query",
            ],
            "names sqlite",
        ),
        (
            "project/.taskmaster/config.json",
            &["check", "taskmaster"],
            "is claude-code",
        ),
        ("project/own.toml", &["check", "own.toml"], "detected"),
        (
            "project/world.json",
            &["--snapshot", "world.json"],
            "gemini-cli",
        ),
    ] {
        let (clean, args) = (
            fs::read_to_string(scratch.path(file)).unwrap(),
            [args, &["--json"]].concat(),
        );
        let expected = scratch.run(&args).stdout;
        assert!(expected.contains(proof), "{file}: {expected}");
        for (way, save) in SAVES {
            assert_eq!(
                scratch.write(file, save(&clean)).run(&args).stdout,
                expected,
                "{file} with {way}"
            );
        }
    }
}

#[test]
fn what_cannot_be_used_is_named_with_its_cause() {
    let scratch = Scratch::new();
    scratch.write(
        "home/.claude/settings.json",
        "{\n  \"enabledPlugins\": {\"a@shop\": true,}\n}",
    );
    scratch.write(
        "project/.claude/settings.json",
        r#"{"enabledPlugins": {"b@shop": "true"}}"#,
    );
    scratch
        .write("home/.claude/skills/open/SKILL.md", "---\nname: open\n")
        .write("home/.claude/skills/text/SKILL.md.txt", "");
    let causes = [
        "trailing comma at line 2",
        "no quotes around true or false",
        "open/SKILL.md has frontmatter that does not end",
        "rename it to SKILL.md",
    ];
    scratch.run(&["plugins"]).says(0, &causes);
    scratch
        .write("project/.claude/settings.json", "{\n  // mine\n}")
        .run(&["plugins"])
        .says(0, &["remove the comment"]);
    scratch.write("project/PAPER_CONTEXT.md", "Integrations: generate-imag\n");
    scratch.run(&["check", "scientific-paper-writer"]).says(
        0,
        &["override: none", "check how generate-image is written"],
    );
}
