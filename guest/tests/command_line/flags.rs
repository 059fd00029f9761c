//! Flags that a command ignores, profiles that are known by name, and completions.

use crate::desk::Desk;

#[test]
fn an_ignored_flag_is_named_in_a_warning() {
    let desk = Desk::with(&[]);
    let warning = "--answer has no effect on `plugins`; it is for check, ask, recover and hook";
    let as_text = desk.run(&["plugins", "--answer", "a=b"]);
    assert_eq!(
        (as_text.code, as_text.stderr),
        (0, format!("warning: {warning}\n"))
    );
    assert!(
        desk.run(&["plugins", "--answer", "a=b", "--json"])
            .stdout
            .contains(warning)
    );
}

#[test]
fn a_flag_of_another_command_is_refused_wherever_it_stands() {
    for line in [["--brief", "plugins"], ["plugins", "--brief"]] {
        assert_eq!(Desk::with(&[]).run(&line).code, 2);
    }
}

#[test]
fn a_shipped_profile_is_found_by_either_of_its_names() {
    let desk = Desk::with(&[]);
    desk.put("scripts/mine.toml", desk.text("tasks.toml"));
    desk.put("scripts/other.toml", "[project]");
    let shipped = [
        "--with-profile=scripts/other.toml",
        "--with-profile=scripts/mine.toml",
    ];
    for name in ["mine", "tasks"] {
        let outcome = desk.run(&[&shipped[..], &["check", name]].concat());
        assert!(outcome.stdout.starts_with("tasks: blocked"), "{outcome:?}");
    }
    assert!(
        desk.run(&[&shipped[..], &["profile", "list"]].concat())
            .stdout
            .contains("  tasks\n")
    );
}

#[cfg(unix)]
#[test]
fn bash_completes_commands_operands_flags_and_values() {
    let script = Desk::with(&[]).run(&["completions", "bash"]).stdout;
    for (typed, expected) in [
        ("c", "check completions"),
        ("record check wag", "waggle"),
        ("check waggle --ma", "--markdown"),
        ("--color a", "auto always"),
        ("check --snapshot w", ""),
    ] {
        let ask = format!(
            "COMP_WORDS=(hostsense {typed}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); _hostsense"
        );
        let program = format!("{script}\n{ask}; echo \"${{COMPREPLY[*]}}\"");
        let mut bash = std::process::Command::new("/bin/bash");
        let output = bash
            .env_clear()
            .args(["--norc", "-c", &program])
            .output()
            .unwrap();
        assert_eq!(
            String::from_utf8_lossy(&output.stdout).trim(),
            expected,
            "{typed}"
        );
    }
}
