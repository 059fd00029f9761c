//! Whether an agent's command is there, and in a state to run.

use crate::clients::launch::{Attempt, Clear, Launcher, blocked, unknown};
use crate::lookup::program;
use crate::model::{Capability, LaunchReason};
use crate::parse::version;
use crate::world::host::Probed;

/// Also fills in the attempt's path and version.
pub fn is_usable(attempt: &mut Attempt, launcher: &Launcher) -> Clear {
    let (machine, command, package) = (attempt.machine, attempt.command, launcher.package);
    let found = program::find(machine, command);
    // A bundled copy is not on PATH, so there is nothing to find or to probe.
    if attempt.version.is_some() && !machine.denies(Capability::Env) {
        return Ok(());
    }

    let program = match found {
        Ok(Some(program)) => program,
        Ok(None) => {
            return blocked(
                LaunchReason::NotInstalled,
                format!("{command} is not on PATH"),
                format!("Run `npm install -g {package}`."),
            );
        }
        Err(capability) => {
            return unknown(
                LaunchReason::Withheld,
                format!("{command} cannot be found while {capability} is withheld"),
                format!("Allow {capability}."),
            );
        }
    };
    attempt.version = program.version(machine, &[package]);
    attempt.path = Some(program.path);
    tells_its_version(attempt, package)
}

fn tells_its_version(attempt: &mut Attempt, package: &str) -> Clear {
    let command = attempt.command;
    let failed = |detail: String| {
        let fix = "Run it yourself to see why.";
        unknown(LaunchReason::ProbeFailed, detail, fix)
    };
    let Probed { code, output } = match attempt.probe(&["--version"]) {
        None => return Ok(()),
        Some(Ok(probed)) => probed,
        Some(Err(cause)) => return failed(format!("{command} could not be started: {cause}")),
    };
    match code {
        Some(0) => {
            attempt.version = version_in(&output).or(attempt.version.take());
            Ok(())
        }
        Some(code) => blocked(
            LaunchReason::ProbeFailed,
            format!("`{command} --version` exited with {code}"),
            format!("Run `npm install -g {package}` again."),
        ),
        None => failed(format!("`{command} --version` did not finish in time")),
    }
}

fn version_in(output: &str) -> Option<String> {
    let mut words = output.split_whitespace();
    let word = words.find(|word| word.contains('.') && version::parse(word).is_some())?;
    Some(word.trim_start_matches('v').into())
}
