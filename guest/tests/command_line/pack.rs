//! `pack`, and what `--write-skill` does to a SKILL.md.

use crate::desk::Desk;

const SKILL: &str = "demo/SKILL.md";

fn rule(profile: &str) -> String {
    format!("Bash(sh \"${{CLAUDE_SKILL_DIR}}/scripts/hostsense\" check {profile} --brief)")
}

fn pack(desk: &Desk, profiles: &[&str]) -> String {
    let mut args = vec!["pack", "demo", "--write-skill"];
    args.extend(profiles.iter().flat_map(|profile| ["--profile", profile]));
    let outcome = desk.run(&args);
    assert_eq!(outcome.code, 0, "{}", outcome.stderr);
    desk.text(SKILL)
}

fn desk_with(skill: impl AsRef<[u8]>) -> Desk {
    let desk = Desk::with(&[]);
    desk.put(SKILL, skill);
    desk
}

#[test]
fn the_block_goes_first_and_its_command_is_approved() {
    let desk = desk_with("---\nname: demo\n---\n\n# Demo\n");
    let text = pack(&desk, &["tasks.toml"]);
    let start = format!(
        "---\nname: demo\nallowed-tools: {}\n---\n\n<!-- hostsense:begin",
        rule("tasks")
    );
    assert!(text.starts_with(&start), "{text}");
    assert!(text.contains(
        "\n!`sh \"${CLAUDE_SKILL_DIR}/scripts/hostsense\" check tasks --brief || true`\n"
    ));
    assert!(
        text.ends_with("<!-- hostsense:end -->\n\n# Demo\n"),
        "{text}"
    );
    assert_eq!(
        desk.text("demo/scripts/tasks.toml"),
        desk.text("tasks.toml")
    );
}

#[test]
fn each_style_of_allowed_tools_keeps_its_form_through_later_packs() {
    for (before, after) in [
        (" Read, Grep # mine", " RULE, Read, Grep # mine"),
        (" Bash(git add:*) Read", " RULE, Bash(git add:*) Read"),
        ("", " RULE"),
        (" 'Read'", " 'RULE, Read'"),
        (" \"Read\"", " \"ESCAPED, Read\""),
        (" [Read, \"Grep\"]", " ['RULE', Read, \"Grep\"]"),
        (" []", " ['RULE']"),
        ("\n  # mine\n  - Read", "\n  # mine\n  - RULE\n  - Read"),
        ("\n- Read", "\n- RULE\n- Read"),
        (" >-\n  Read,\n  Grep", " >-\n  RULE, Read,\n  Grep"),
    ] {
        let fields = |value: &str| format!("---\nallowed-tools:{value}\nname: demo\n---\n");
        let desk = desk_with(fields(before));
        let first = pack(&desk, &["tasks.toml"]);
        let after = after
            .replace("RULE", &rule("tasks"))
            .replace("ESCAPED", &rule("tasks").replace('"', "\\\""));
        assert!(first.starts_with(&fields(&after)), "{first}");

        let other = pack(&desk, &["waggle", "taskmaster"]);
        assert_eq!(other.matches("check tasks").count(), 0, "{other}");
        assert_eq!(other.matches("--brief)").count(), 2, "{other}");
        assert_eq!(pack(&desk, &["tasks.toml"]), first);
    }
}

#[test]
fn a_block_that_was_moved_is_replaced_where_it_is() {
    let example = "```\n<!-- hostsense:begin -->\n```\n";
    let desk = desk_with(format!(
        "---\nname: demo\n---\n{example}\n<!-- hostsense:begin -->\nOld.\n<!-- hostsense:end -->\nAfter."
    ));
    let text = pack(&desk, &["waggle"]);
    assert!(
        text.contains(&format!("---\n{example}\n<!-- hostsense:begin (")),
        "{text}"
    );
    assert!(
        text.ends_with("-->\nAfter.") && !text.contains("Old."),
        "{text}"
    );
}

#[test]
fn a_file_keeps_its_mark_and_its_line_endings() {
    for clean in [
        "---\nname: demo\nallowed-tools:\n  - Read\n---\nBody.\n",
        "No frontmatter.\n",
    ] {
        let as_saved = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let desk = desk_with(as_saved(clean));
        let expected = as_saved(&pack(&desk_with(clean), &["waggle"]));
        assert_eq!(pack(&desk, &["waggle"]), expected);
        assert_eq!(pack(&desk, &["waggle"]), expected);
    }
}

#[test]
fn a_file_that_cannot_be_edited_is_named_and_nothing_is_written() {
    for (content, cause) in [
        (&b"\xff\xfe-\0"[..], "is not UTF-8"),
        (b"---\nname: demo\n", "is not closed"),
        (b"---\nallowed-tools: {a: b}\n---\n", "`allowed-tools`"),
        (b"<!-- hostsense:begin -->\nMine.\n", "marker"),
    ] {
        let desk = desk_with(content);
        let before = desk.files();
        let outcome = desk.run(&["pack", "demo", "--write-skill"]);
        assert_eq!(outcome.code, 2);
        assert!(
            outcome.stderr.contains(SKILL) && outcome.stderr.contains(cause),
            "{}",
            outcome.stderr
        );
        assert_eq!(desk.files(), before);
    }
}

#[test]
fn a_script_that_was_changed_is_never_replaced() {
    let desk = desk_with("");
    pack(&desk, &["tasks.toml"]);
    desk.put("demo/scripts/tasks.toml", "# My own work.");
    let before = desk.files();
    let outcome = desk.run(&["pack", "demo", "--profile", "tasks.toml"]);
    assert!(
        outcome
            .stderr
            .contains("\"demo/scripts/tasks.toml\" was not written by pack")
    );
    assert_eq!(desk.files(), before);
}
