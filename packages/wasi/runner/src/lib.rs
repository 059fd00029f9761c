//! `wasi:cli/run` for the component. The component parses the arguments and renders the answer; this writes it out.

#![cfg(target_family = "wasm")]

use std::fs::File;
use std::io::{self, IsTerminal, Write};

#[allow(dead_code, reason = "only the exports variable is needed here")]
#[path = "../../../../host/src/grants.rs"]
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
            if args.first().is_some_and(|command| command == "hook") {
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
    append_exports(&outcome.exports)?;
    match outcome
        .handoff
        .as_ref()
        .map(|handoff| handoff.command.as_str())
    {
        None => Ok(outcome.code),
        Some("mcp") => Err(
            "`mcp` is part of the native command; install the `hostsense` crate with Cargo".into(),
        ),
        Some(other) => Err(format!(
            "`{other}` is part of the npm package; run `npx hostsense {other}`"
        )),
    }
}

fn append_exports(exports: &str) -> Result<(), String> {
    match std::env::var(grants::EXPORTS_VARIABLE) {
        Ok(path) if !path.is_empty() && !exports.is_empty() => File::options()
            .append(true)
            .create(true)
            .open(&path)
            .and_then(|mut file| file.write_all(exports.as_bytes()))
            .map_err(|error| {
                format!(
                    "cannot append to {path:?}, which {} names: {error}",
                    grants::EXPORTS_VARIABLE
                )
            }),
        _ => Ok(()),
    }
}
