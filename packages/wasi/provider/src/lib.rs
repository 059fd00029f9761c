//! The component's imports, over standard WASI.
//!
//! The world is what the WASI host gives: a variable or folder that was not given does not exist. Inside that world,
//! the native host's grants apply too.

#![cfg(target_family = "wasm")]

mod extended;
mod files;
#[allow(
    dead_code,
    unused_imports,
    reason = "WASI has no processes to list or probe"
)]
#[path = "../../../../host/src/grants/mod.rs"]
mod grants;
mod input;

#[allow(unsafe_code)]
mod bindings {
    wit_bindgen::generate!({
        path: ["../../../wit", "../../../wit/extended"],
        inline: "
            package hostsense:wasi;
            world provider {
                export hostsense:detect/env@0.1.0;
                export hostsense:detect/fs@0.1.0;
                export hostsense:detect/tools@0.1.0;
                export hostsense:detect/session@0.1.0;
                export hostsense:detect/caller@0.1.0;
                export hostsense:extended/files@0.1.0;
                export hostsense:extended/clock@0.1.0;
                export hostsense:extended/processes@0.1.0;
                export hostsense:extended/commands@0.1.0;
                export hostsense:extended/markers@0.1.0;
                export hostsense:extended/packing@0.1.0;
                // Types only. Supplying them leaves the command with no import but WASI's.
                export hostsense:detect/reports@0.1.0;
            }",
        world: "hostsense:wasi/provider",
        generate_all,
    });

    use super::Provider;
    export!(Provider);
}

use std::sync::LazyLock;

use bindings::exports::hostsense::detect::{caller, env, fs, session, tools};
use grants::Consent;

struct Provider;

static CONSENT: LazyLock<Consent> = LazyLock::new(|| {
    let args: Vec<String> = std::env::args().skip(1).collect();
    Consent::of_command_line(&args)
});

impl env::Guest for Provider {
    fn get(names: Vec<String>) -> Vec<env::Value> {
        let value = |name: &String| match std::env::var(name) {
            Err(_) => env::Value::Unset,
            Ok(_) if grants::is_secret(name) => env::Value::Denied,
            Ok(text) => env::Value::Text(text),
        };
        names.iter().map(value).collect()
    }

    fn is_set(name: String) -> Option<bool> {
        Some(std::env::var(name).is_ok_and(|value| !value.is_empty()))
    }
}

impl tools::Guest for Provider {
    fn tool_names() -> Option<Vec<String>> {
        None
    }

    fn skill_names() -> Option<Vec<String>> {
        None
    }
}

impl session::Guest for Provider {
    fn os() -> String {
        "wasi".into()
    }

    fn ancestors() -> Option<Vec<session::Process>> {
        None
    }

    /// WASI has no controlling terminal, and standard input may be a server's protocol.
    fn terminal() -> Option<bool> {
        Some(false)
    }

    fn prompt() -> Option<String> {
        None
    }

    fn mcp_client() -> Option<session::Client> {
        None
    }

    fn hook_input() -> Option<String> {
        None
    }
}

impl caller::Guest for Provider {
    fn read_input(path: String, limit: u32) -> Result<Vec<u8>, String> {
        if !CONSENT.names(&path) {
            return Err("not granted".into());
        }
        input::read(&path, (grants::MAX_INPUT_BYTES + 1).min(limit.into()))
    }

    fn read_line(_text: String) -> caller::Reply {
        caller::Reply::Closed
    }

    fn probe(_program: String, _args: Vec<String>) -> Result<caller::Probed, String> {
        Err("WASI cannot start a program".into())
    }
}
