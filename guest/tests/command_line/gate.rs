//! Which calls `--gate` refuses. The commands are only ever given to the hook as text.

use serde_json::json;

use crate::desk::{Desk, TASKS};

const GATE: &str = "Bash(tm *)";

fn refuses(fix: &str, gate: &str, tool: &str, command: &str) -> bool {
    let desk = Desk::with(&[("CLAUDECODE", "1")]);
    desk.put("tasks.toml", TASKS.replace("Set TASKS_URL.", fix));
    let input = json!({"hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": {"command": command}});
    let args = ["tasks.toml", "--gate", gate];
    let output = desk.hook(&args, &input);

    let recording = desk.run(&[&["record", "hook"], &args[..]].concat()).stdout;
    desk.put("world.json", &recording);
    let replayed = desk.hook(
        &[&args[..], &["--snapshot", "world.json"]].concat(),
        &json!({}),
    );
    assert_eq!(replayed, output, "{command} in {recording}");
    !output.is_null()
}

#[test]
fn every_way_to_start_the_program_is_refused() {
    for command in [
        "tm",
        "tm next | head",
        "cd app &&\n  tm list",
        "cd app && \\\n  tm list",
        "(cd app; tm list)",
        "{ tm list; }",
        "id=$(tm next)",
        "id=`tm next`",
        "echo \"Next: $(tm next)\"",
        "diff <(tm list) old",
        "cat <<E\n$(tm list)\nE",
        "if ! tm next; then echo no; fi",
        "for i in 1 2; do tm show $i; done",
        "case $1 in a) tm list;; esac",
        "FOO=\"a b\" tm list",
        ">out 'tm' list",
        "env -u A FOO=1 tm list",
        "./node_modules/.bin/tm list",
        "npx -y tm@latest list",
        "npx -p tm-ai tm list",
        "npm exec -- tm list",
        "pnpm dlx tm list",
        "time timeout -s KILL 60 sudo -u sam nice -n 5 tm list",
        "echo 1 | xargs -I {} tm show {}",
        "find . -exec tm parse {} \\;",
        "bash -lc 'cd app; tm list'",
        "sh <<'E'\ntm list\nE",
        "eval \"tm list\"",
        "cmd /c tm.cmd list",
    ] {
        assert!(refuses("", GATE, "Bash", command), "{command}");
    }
    for command in [
        r#"& "C:\Program Files\tm.cmd" list"#,
        "$next = tm next",
        "if ($a) { tm list }",
    ] {
        assert!(refuses("", GATE, "PowerShell", command), "{command}");
    }
}

#[test]
fn mere_text_passes() {
    for command in [
        "git commit -m \"x; tm y\"",
        "git commit -m \"$(cat <<'E'\nDon't run\ntm list\nE\n)\"",
        "grep -E 'npm|tm list' README.md",
        "echo '$(tm next)' \\; tm list",
        "cat > NOTES.md <<E\ntm list\nE",
        "ls # later; tm list",
        "which tm",
        "command -v tm",
        "sudo -u tm ls",
        "npm install -g tm",
        "tm-lint src",
        "ls > tm",
    ] {
        assert!(!refuses("", GATE, "Bash", command), "{command}");
    }
}

#[test]
fn the_colon_form_means_any_arguments() {
    for (gate, command, expected) in [
        ("Bash(tm:*)", "tm", true),
        ("Bash(tm:*)", "tm list", true),
        ("Bash(tm:*)", "tm-lint src", false),
        ("Bash(tm expand:*)", "tm  expand --all", true),
        ("Bash(tm expand:*)", "tm list", false),
        ("Bash(npm run test:*)", "npm run test:unit", true),
        ("Bash(sudo *)", "sudo tm", true),
    ] {
        assert_eq!(
            refuses("", gate, "Bash", command),
            expected,
            "{command} under {gate}"
        );
    }
}

#[test]
fn a_failed_checks_own_fix_may_run() {
    for (fix, gate, command, expected) in [
        ("Run `tm init`.", GATE, "tm init", false),
        (
            "Run `tm init`.",
            GATE,
            "cd app && npx tm init --yes | tail",
            false,
        ),
        ("Run `tm init`.", "Bash", "cd app && tm init", false),
        ("Run tm init to start.", GATE, "tm init", false),
        (
            "Run `tm use --main MODEL`.",
            GATE,
            "tm use --main=big",
            false,
        ),
        ("Run `tm use <model>`.", GATE, "tm use big", false),
        (
            "Run `tm use --main MODEL`.",
            GATE,
            "tm use --other big",
            true,
        ),
        ("Run `tm init`.", GATE, "tm init && tm list", true),
        ("Run `tm init`.", "Bash", "tm init && make", true),
        ("Install `tm`.", GATE, "tm list", true),
    ] {
        assert_eq!(
            refuses(fix, gate, "Bash", command),
            expected,
            "{command} after {fix}"
        );
    }
    assert!(!refuses(
        "Call `start`.",
        "mcp__tm__*",
        "mcp__tm__start",
        ""
    ));
    assert!(refuses("Call `start`.", "mcp__tm__*", "mcp__tm__list", ""));
}

#[test]
fn a_gate_covers_each_clients_name_for_its_tool() {
    for tool in [
        "mcp__plugin_p_my-tm__add",
        "mcp_my-tm_add",
        "mcp__my_tm__add",
    ] {
        assert!(refuses("", "mcp__my-tm__*", tool, ""), "{tool}");
        assert!(!refuses("", "mcp__other__*", tool, ""), "{tool}");
    }
    assert!(refuses("", GATE, "run_shell_command", "tm list"));
    assert!(!refuses("", GATE, "Read", "tm list"));
}
