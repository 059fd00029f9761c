//! A SKILL.md. What a recording keeps of it must parse to the same values.

#![no_main]

use hostsense_fuzz::decoded;
use hostsense_guest::parse::frontmatter;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = decoded(bytes);
    assert!(!frontmatter::list(&text, "paths").contains(&String::new()));
    if let Some(found) = frontmatter::parse(&text) {
        assert_eq!(frontmatter::parse(&found.to_text()), Some(found));
    }
});
