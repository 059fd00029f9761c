//! The command line. It lives in the component so that every host takes the same flags and prints the same bytes.
//!
//! A line is split into `Args`, read as a `Command`, and carried out through [`crate::api`].

mod args;
mod command;
pub mod completions;
mod execute;
mod help;
mod hook;
mod output;
mod profile_test;
mod profiles;
mod render;
mod request;
mod shipped;
pub mod spec;

use crate::host::Host;
use crate::model::Error;
use args::Args;
use command::Command;
use output::{Exit, Output};

/// All that is left for the host to do. `wit/world.wit` documents each field.
#[derive(Debug, Default, PartialEq)]
pub struct Outcome {
    pub stdout: String,
    pub stderr: String,
    pub code: u8,
    pub exports: String,
    pub handoff: Option<Handoff>,
}

#[derive(Debug, PartialEq)]
pub struct Handoff {
    pub command: String,
    pub operands: Vec<String>,
    pub options: Vec<(String, String)>,
}

impl Outcome {
    fn printing(stdout: String) -> Self {
        Self {
            stdout,
            ..Self::default()
        }
    }

    fn handing_off(handoff: Handoff) -> Self {
        Self {
            handoff: Some(handoff),
            ..Self::default()
        }
    }
}

/// `styled` says that standard output is a terminal.
pub fn run(host: &dyn Host, line: &[String], styled: bool) -> Outcome {
    let mut args = Args::default();
    let parsed = args.split(line).and_then(|()| {
        shipped::resolve(host, &mut args);
        Command::parse(&args)
    });
    let output = Output::new(host, &args, styled);
    parsed
        .and_then(|command| execute::execute(host, command, &args, &output))
        .unwrap_or_else(|error| failure(&error, &args, line))
}

/// `args` may stop short of the end of `line`.
fn failure(error: &Error, args: &Args, line: &[String]) -> Outcome {
    let mut outcome = Outcome {
        stderr: output::error_text(error),
        ..Outcome::default()
    };
    // An agent reads exit code 2 from a hook as a veto.
    if args.command().name == "hook" && !args.is_recorded {
        return outcome;
    }
    let mut flags = line.iter().take_while(|arg| *arg != "--");
    if flags.any(|arg| arg == "--json") {
        outcome.stdout = output::error_json(error);
    }
    outcome.code = Exit::WrongCall as u8;
    outcome
}
