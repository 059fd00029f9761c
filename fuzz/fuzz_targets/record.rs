//! A session record: skimmed against a real parser, then read as each client's.

#![no_main]

use hostsense_fuzz::run;
use hostsense_guest::parse::jsonl::{self, Span};
use serde_json::{Value, json};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let found = skim(bytes, usize::MAX);
    assert_eq!(skim(bytes, 1 + bytes.len() % 17), found);

    let mut offset = 0;
    for line in bytes.split(|&byte| byte == b'\n') {
        if let Ok(Value::Object(object)) = serde_json::from_slice(line) {
            let skimmed = found.iter().find(|(span, _)| span.offset == offset);
            let (_, kind) = skimmed.expect("a whole object is never skipped");
            // The skimmer leaves escapes as they are, and cuts long strings.
            if let Some(parsed) = object.get("type").and_then(Value::as_str)
                && !line.contains(&b'\\')
            {
                assert!(parsed.as_bytes().starts_with(kind));
                assert_eq!(kind.len(), parsed.len().min(128));
            }
        }
        offset += line.len() as u32 + 1;
    }

    let text = String::from_utf8_lossy(bytes);
    for (variable, path) in [
        ("CLAUDE_CODE_SESSION_ID", "/h/.claude/projects/-p/s.jsonl"),
        (
            "CODEX_THREAD_ID",
            "/h/.codex/sessions/1/1/1/rollout-1-s.jsonl",
        ),
    ] {
        let snapshot = json!({ "env": { "HOME": "/h", variable: "s" }, "files": { path: text } });
        let command = ["check", "agentic-tasks", "--snapshot", "input"];
        assert_ne!(run(command, snapshot.to_string().as_bytes()), 2);
    }
});

fn skim(bytes: &[u8], chunk: usize) -> Vec<(Span, Vec<u8>)> {
    let rest = |offset: u32| bytes[offset as usize..].iter().copied();
    let mut read = |offset| rest(offset).take(chunk).collect();
    let mut found = Vec::new();
    jsonl::skim(&mut read, 0, &[&["type"]], |span, [kind]| {
        found.push((span, kind.clone()))
    });
    found
}
