//! The `hostsense` command. The component parses the arguments and renders the answer; this writes it out.

#[cfg(feature = "mcp")]
mod mcp;

use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use hostsense::command::{self, Handoff};

const WRONG_CALL: u8 = 2;

fn main() -> ExitCode {
    let args: Vec<String> = std::env::args_os()
        .skip(1)
        .map(|arg| arg.to_string_lossy().into_owned())
        .collect();
    ExitCode::from(run(&args).unwrap_or_else(|error| {
        let _ = writeln!(io::stderr(), "error: {error:#}");
        // An agent reads exit code 2 from a hook as a veto.
        if args.first().is_some_and(|command| command == "hook") {
            0
        } else {
            WRONG_CALL
        }
    }))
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
    match std::env::var_os(command::EXPORTS_VARIABLE) {
        Some(path) if !path.is_empty() && !exports.is_empty() => File::options()
            .append(true)
            .create(true)
            .open(&path)
            .and_then(|mut file| file.write_all(exports.as_bytes()))
            .with_context(|| {
                format!(
                    "cannot append to {path:?}, which {} names",
                    command::EXPORTS_VARIABLE
                )
            }),
        _ => Ok(()),
    }
}

fn carry_out(handoff: &Handoff) -> Result<()> {
    match handoff.command.as_str() {
        #[cfg(feature = "mcp")]
        "mcp" => mcp::serve(&handoff.options),
        #[cfg(not(feature = "mcp"))]
        "mcp" => bail!("this build has no MCP server; install it with the `mcp` feature"),
        other => bail!("`{other}` is part of the npm package; run `npx hostsense {other}`"),
    }
}
