//! Writes shell completions and man pages from the guest's table of flags.
//!
//! It is a crate of its own so that `cargo xtask component` never has to compile the guest natively.

use std::path::PathBuf;
use std::{env, fs};

use anyhow::{Context, Result};
use clap::{Arg, ArgAction, Command};
use hostsense_guest::cli::completions::{self, Shell};
use hostsense_guest::cli::spec;

const NAME: &str = "hostsense";
/// The names under which each shell looks for a command's completions.
const COMPLETION_FILES: [(Shell, &str); 4] = [
    (Shell::Bash, "hostsense.bash"),
    (Shell::Fish, "hostsense.fish"),
    (Shell::PowerShell, "_hostsense.ps1"),
    (Shell::Zsh, "_hostsense"),
];

fn main() -> Result<()> {
    let out = PathBuf::from(
        env::args_os()
            .nth(1)
            .context("usage: hostsense-manual FOLDER")?,
    );
    let (scripts, man) = (out.join("completions"), out.join("man"));
    fs::create_dir_all(&scripts)?;
    for (shell, file) in COMPLETION_FILES {
        fs::write(scripts.join(file), completions::script(shell))?;
    }
    fs::create_dir_all(&man)?;
    Ok(clap_mangen::generate_to(program(), man)?)
}

/// The command line in clap's terms. It only describes; the guest does the parsing.
fn program() -> Command {
    Command::new(NAME)
        .version(env!("CARGO_PKG_VERSION"))
        .about(spec::ABOUT)
        .after_help(format!("Exit codes: {}.", spec::EXIT_CODES))
        .disable_help_flag(true)
        .disable_help_subcommand(true)
        .disable_version_flag(true)
        .args(
            spec::COMMON_FLAGS
                .iter()
                .map(|common| flag(common).global(true).help_heading("Common options")),
        )
        .subcommands(spec::COMMANDS.iter().map(subcommand))
}

fn subcommand(command: &spec::Command) -> Command {
    Command::new(command.name)
        .about(command.about)
        .after_help(format!("Example: {NAME} {}", command.example))
        .args(command.operands.iter().copied().map(operand))
        .args(command.flags.iter().map(flag))
}

fn flag(flag: &spec::Flag) -> Arg {
    let arg = Arg::new(flag.name)
        .long(flag.name)
        .short(flag.short)
        .help(flag.help);
    match flag.value {
        None => arg.action(ArgAction::SetTrue),
        Some(value) if flag.choices.is_empty() => arg.action(ArgAction::Append).value_name(value),
        Some(value) => arg
            .action(ArgAction::Append)
            .value_name(value)
            .value_parser(flag.choices.to_vec()),
    }
}

fn operand(placeholder: &'static str) -> Arg {
    let name = placeholder.trim_matches(['[', ']', '.']);
    let arg = Arg::new(name).required(!placeholder.starts_with('['));
    if placeholder.contains("...") {
        arg.num_args(1..)
    } else {
        arg
    }
}

#[test]
fn no_two_flags_of_a_command_collide() {
    program().debug_assert();
}
