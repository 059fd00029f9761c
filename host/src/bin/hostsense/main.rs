//! The `hostsense` command. The component parses the arguments and renders the answer; this writes it out.

#![cfg_attr(all(target_os = "linux", target_env = "gnu"), no_main)]

#[cfg(feature = "mcp")]
mod mcp;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod start;

use std::fs::File;
use std::io::{self, IsTerminal, Write};

use anyhow::{Context, Result, bail};
use hostsense::ErrorKind;
use hostsense::command::{self, Handoff};
use serde_json::json;

const WRONG_CALL: u8 = 2;

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
fn main() -> std::process::ExitCode {
    answer().into()
}

/// Gives the exit code.
fn answer() -> u8 {
    let args: Vec<String> = std::env::args_os()
        .skip(1)
        .map(|arg| arg.to_string_lossy().into_owned())
        .collect();
    run(&args).unwrap_or_else(|error| complain(&error, &args))
}

/// Reports a failure that the component could not, and gives the exit code.
fn complain(error: &anyhow::Error, args: &[String]) -> u8 {
    let is_hook = command::may_be_command("hook", args);
    let wants_json = !is_hook && args.iter().any(|arg| arg == "--json");
    let _ = match error.downcast_ref::<hostsense::Error>() {
        Some(stopped) if wants_json && stopped.kind() == ErrorKind::Sandbox => {
            let error =
                json!({"kind": "sandbox", "message": stopped.message(), "hint": stopped.hint()});
            writeln!(
                io::stdout(),
                "{:#}",
                json!({"schema": 1, "error": error, "warnings": []})
            )
        }
        _ => writeln!(io::stderr(), "error: {error:#}"),
    };
    // An agent reads exit code 2 from a hook as a veto.
    if is_hook { 0 } else { WRONG_CALL }
}

fn run(args: &[String]) -> Result<u8> {
    let styled = io::stdout().is_terminal();
    #[cfg(windows)]
    let styled = styled && anstyle_query::windows::enable_ansi_colors() == Some(true);

    let outcome = command::run(args, styled)?;
    let _ = io::stderr().write_all(outcome.stderr.as_bytes());
    let mut stdout = io::stdout();
    match stdout
        .write_all(outcome.stdout.as_bytes())
        .and_then(|()| stdout.flush())
    {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {}
        written => written.context("cannot write to standard output")?,
    }
    if let Err(error) = append_exports(&outcome.exports) {
        let _ = writeln!(io::stderr(), "warning: {error:#}");
    }
    if let Some(handoff) = &outcome.handoff {
        carry_out(handoff)?;
    }
    Ok(outcome.code)
}

fn append_exports(exports: &str) -> Result<()> {
    let variable = command::EXPORTS_VARIABLE;
    let path = std::env::var_os(variable).unwrap_or_default();
    if path.is_empty() || exports.is_empty() {
        return Ok(());
    }
    let mut options = File::options();
    // A FIFO would otherwise keep the hook waiting for a reader.
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(&mut options, libc::O_NONBLOCK);
    let file = options.append(true).create(true).open(&path);
    file.and_then(|mut file| file.write_all(exports.as_bytes()))
        .with_context(|| format!("cannot append to {path:?}, which {variable} names"))
}

fn carry_out(handoff: &Handoff) -> Result<()> {
    match handoff.command.as_str() {
        #[cfg(feature = "mcp")]
        "mcp" => mcp::serve(&handoff.options),
        #[cfg(not(feature = "mcp"))]
        "mcp" => bail!("this build has no MCP server; install it with the `mcp` feature"),
        other => bail!("`{other}` needs to read this program's own file, and cannot"),
    }
}
