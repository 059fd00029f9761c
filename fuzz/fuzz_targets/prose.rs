//! A Markdown file or a system prompt: fields, the integration toggles in one, blocks, skills and deferred tools.

#![no_main]

use hostsense_fuzz::decoded;
use hostsense_guest::parse::{markdown, prompt, toggles};

const IDS: [&str; 2] = ["research-lookup", "generate-image"];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = decoded(bytes);
    for key in ["Integrations", "AGENTIC_TASKS_PROVIDER"] {
        let Some(field) = markdown::field(&text, key) else {
            continue;
        };
        let toggles = toggles::parse(&field, &IDS);
        assert!(
            toggles
                .on
                .iter()
                .chain(&toggles.off)
                .all(|id| IDS.contains(&id.as_str())),
            "{toggles:?}"
        );
        // What a recording keeps of the field must parse to the same field.
        assert_eq!(markdown::field(&field.to_text(key), key), Some(field));
    }
    // A recording keeps an import as a line of its own.
    for word in markdown::mentions(&text) {
        assert!(
            word.contains('@') && !word.contains(['\n', '`']),
            "{word:?}"
        );
    }
    for block in prompt::blocks(&text, "waggle-config") {
        assert!(
            !block.contains("<waggle-config>") && !block.contains("</waggle-config>"),
            "{block:?}"
        );
    }
    // Names reach the model and the shell, so they must be bare words.
    for name in prompt::skills(&text)
        .into_iter()
        .flatten()
        .chain(prompt::deferred_tools(&text))
    {
        assert!(
            name.bytes()
                .all(|byte| byte.is_ascii_graphic() && !b"<>\"'`$".contains(&byte)),
            "{name:?}"
        );
    }
});
