//! `wasi:cli/run` for the component. The component parses the arguments and renders the answer; this writes it out.

#![cfg(target_family = "wasm")]

use std::fs::File;
use std::io::{self, IsTerminal, Write};

#[allow(dead_code, unused_imports, reason = "the provider enforces the grants")]
#[path = "../../../../host/src/grants/mod.rs"]
mod grants;

#[allow(unsafe_code)]
mod bindings {
    wit_bindgen::generate!({
        path: "../../../wit",
        inline: "
            package hostsense:wasi;
            world runner {
                import hostsense:detect/command@0.1.0;
            }",
        world: "hostsense:wasi/runner",
        generate_all,
    });

    use super::Runner;
    wasip2::cli::command::export!(Runner);
}

use bindings::hostsense::detect::command;

const WRONG_CALL: u8 = 2;

struct Runner;

impl wasip2::exports::cli::run::Guest for Runner {
    fn run() -> Result<(), ()> {
        let args: Vec<String> = std::env::args().skip(1).collect();
        let code = run(&args).unwrap_or_else(|error| {
            let _ = writeln!(io::stderr(), "error: {error}");
            // An agent reads exit code 2 from a hook as a veto.
            if grants::may_be_command("hook", &args) {
                0
            } else {
                WRONG_CALL
            }
        });
        // `run` itself can say only "succeeded" or "failed".
        if code != 0 {
            wasip2::cli::exit::exit_with_code(code);
        }
        Ok(())
    }
}

fn run(args: &[String]) -> Result<u8, String> {
    let mut stdout = io::stdout();
    let outcome = command::run(args, stdout.is_terminal());
    let _ = io::stderr().write_all(outcome.stderr.as_bytes());
    // WASI hosts differ in how they report a closed pipe, so no failure to write changes the exit code.
    let _ = stdout
        .write_all(outcome.stdout.as_bytes())
        .and_then(|()| stdout.flush());
    if let Err(error) = append_exports(&outcome.exports) {
        let _ = writeln!(io::stderr(), "warning: {error}");
    }
    match outcome.handoff {
        None => Ok(outcome.code),
        Some(command::Handoff { command, .. }) => Err(format!(
            "`{command}` is not part of the WASI command; use the native command or the npm package"
        )),
    }
}

fn append_exports(exports: &str) -> Result<(), String> {
    let variable = grants::EXPORTS_VARIABLE;
    let path = std::env::var(variable).unwrap_or_default();
    if path.is_empty() || exports.is_empty() {
        return Ok(());
    }
    append(&path, exports)
        .map_err(|error| format!("cannot append to {path:?}, which {variable} names: {error}"))
}

/// Looks before it opens, because WASI cannot open a FIFO without waiting for a reader.
fn append(path: &str, text: &str) -> io::Result<()> {
    if std::fs::metadata(path).is_ok_and(|present| !present.is_file()) {
        return Err(io::Error::other("it is not a regular file"));
    }
    let mut file = File::options().append(true).create(true).open(path)?;
    file.write_all(text.as_bytes())
}
