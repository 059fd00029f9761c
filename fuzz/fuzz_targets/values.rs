//! The small parsers. The first line is a version range, a tool pattern or a JSON pointer, and the rest is the version,
//! tool name or document that it applies to.

#![no_main]

use hostsense_fuzz::decoded;
use hostsense_guest::parse::{json, version};
use hostsense_guest::tool_name::ToolName;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = decoded(bytes);
    let (query, subject) = text.split_once('\n').unwrap_or(("", &text));
    versions(query, subject);
    tool_names(query, subject);
    documents(query, subject);
});

fn versions(range: &str, text: &str) {
    let parsed = version::parse(text);
    if let Some(range) = version::Range::parse(range) {
        assert_eq!(range.contains(text).is_some(), parsed.is_some());
    }
    if let Some(parsed) = parsed {
        assert_eq!(version::parse(&parsed.to_string()), Some(parsed));
    }
}

fn tool_names(pattern: &str, name: &str) {
    let bare = ToolName::read(name, Some('_'));
    // A client's prefix never hides a tool, and neither does its spelling of a hyphen.
    if bare.is_tool(pattern) && !name.contains('_') {
        let prefixed = format!("mcp__srv__{}", name.replace('-', "_"));
        assert!(ToolName::read(&prefixed, None).is_tool(pattern));
    }
    assert!(!bare.is_from_server(pattern) || bare.is_from_server("*"));
}

fn documents(pointer: &str, text: &str) {
    let document = match json::parse(text) {
        Ok(document) => document,
        // What a recording keeps of a broken file must fail in the same way.
        Err(_) => return,
    };
    if pointer.starts_with('/') {
        let pruned = json::prune(document.clone(), &[pointer]);
        assert_eq!(json::prune(pruned.clone(), &[pointer]), pruned);
        if let Some(leaf) = document.pointer(pointer) {
            assert_eq!(
                json::only(&document, &json::steps(pointer), leaf.clone()).pointer(pointer),
                Some(leaf)
            );
        }
    }
}
