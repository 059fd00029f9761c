//! Whether launching an agent from here will work. The agents and their rules are in `data/launch.toml`.

use super::program;

use crate::clients::{Claude, Client};
use crate::data::{Agent, Target};
use crate::model::{Capability, LaunchReason, LaunchVerdict, SCHEMA, Verdict};

use crate::facts::Facts;
use crate::parse::version::{self, Range};
use crate::secrets::Exposure;
use crate::text;
use crate::world::host::Host;
use crate::world::{Denied, Machine};

struct Obstacle {
    verdict: Verdict,
    reason: LaunchReason,
    detail: String,
    fix: String,
}

type Clear = Result<(), Obstacle>;

fn blocked(reason: LaunchReason, detail: String, fix: String) -> Clear {
    Err(Obstacle {
        verdict: Verdict::Blocked,
        reason,
        detail,
        fix,
    })
}

fn unknown(reason: LaunchReason, detail: String, fix: String) -> Clear {
    Err(Obstacle {
        verdict: Verdict::Unknown,
        reason,
        detail,
        fix,
    })
}

/// The variable that shows the caller to be inside a session of `target`.
pub fn nesting_marker(machine: &Machine, target: &Target) -> Result<Option<&'static str>, Denied> {
    let marker = target
        .nested_variables
        .iter()
        .copied()
        .find(|name| machine.flag(name));
    if machine.denies(Capability::Env) {
        Err(Denied)
    } else {
        Ok(marker)
    }
}

/// `prober` is the host, when the caller allows it to start the program.
pub fn judge(
    facts: &Facts,
    target: &'static Target,
    version: Option<String>,
    prober: Option<&dyn Host>,
) -> LaunchVerdict {
    let report = LaunchVerdict {
        schema: SCHEMA,
        program: target.program,
        verdict: Verdict::Ok,
        reason: None,
        version,
        path: None,
        nested: nesting_marker(facts.machine, target)
            .ok()
            .map(|marker| marker.is_some()),
        unset_env: Vec::new(),
        detail: String::new(),
        fix: None,
        warnings: Vec::new(),
    };
    let mut trial = Trial {
        facts,
        target,
        prober,
        report,
    };
    let outcome = trial
        .installed()
        .and_then(|()| trial.online())
        .and_then(|()| trial.unguarded())
        .and_then(|()| trial.logged_in());
    let detail = format!(
        "nothing is known to keep {} from starting here",
        trial.subject()
    );
    let report = LaunchVerdict {
        detail,
        warnings: facts.machine.warnings(),
        ..trial.report
    };
    match outcome {
        Ok(()) => report,
        Err(Obstacle {
            verdict,
            reason,
            detail,
            fix,
        }) => LaunchVerdict {
            verdict,
            reason: Some(reason),
            detail,
            fix: Some(fix),
            ..report
        },
    }
}

struct Trial<'a> {
    facts: &'a Facts<'a>,
    target: &'static Target,
    prober: Option<&'a dyn Host>,
    report: LaunchVerdict,
}

impl Trial<'_> {
    fn subject(&self) -> String {
        let name = Agent::find(self.target.agent).map_or(self.target.program, |agent| agent.name);
        self.report
            .version
            .as_ref()
            .map_or(name.into(), |version| format!("{name} {version}"))
    }

    fn installed(&mut self) -> Clear {
        let (
            machine,
            Target {
                program, package, ..
            },
        ) = (self.facts.machine, self.target);
        let found = match program::find(machine, program) {
            // A bundled copy is not on PATH, so there is nothing to find or to probe.
            _ if self.report.version.is_some() && !machine.denies(Capability::Env) => return Ok(()),
            Ok(Some(found)) => found,
            Ok(None) => {
                return blocked(
                    LaunchReason::NotInstalled,
                    format!("{program} is not on PATH"),
                    format!("Run `npm install -g {package}`."),
                );
            }
            Err(capability) => {
                return unknown(
                    LaunchReason::Withheld,
                    format!("{program} cannot be found while {capability} is withheld"),
                    format!("Allow {capability}."),
                );
            }
        };
        self.report.version = found.version(machine, &[package]);
        self.report.path = Some(found.path);
        match self.probe(&["--version"]) {
            None => Ok(()),
            Some(Ok((Some(0), output))) => {
                let told = output
                    .split_whitespace()
                    .find(|word| word.contains('.') && version::parse(word).is_some());
                self.report.version = told
                    .map(|word| word.trim_start_matches('v').into())
                    .or(self.report.version.take());
                Ok(())
            }
            Some(Ok((None, _))) => unknown(
                LaunchReason::ProbeFailed,
                format!("`{program} --version` did not finish in time"),
                "Run it yourself to see why.".into(),
            ),
            Some(Ok((Some(code), _))) => blocked(
                LaunchReason::ProbeFailed,
                format!("`{program} --version` exited with {code}"),
                format!("Run `npm install -g {package}` again."),
            ),
            Some(Err(cause)) => unknown(
                LaunchReason::ProbeFailed,
                format!("{program} could not be started: {cause}"),
                "Run it yourself to see why.".into(),
            ),
        }
    }

    fn probe(&self, args: &[&str]) -> Option<Result<(Option<i32>, String), String>> {
        Some(
            self.prober?
                .probe(self.report.path.as_ref()?, args)
                .map(|probed| (probed.code, probed.output)),
        )
    }

    fn online(&self) -> Clear {
        if self.facts.detected.report.network.is_none() {
            return Ok(());
        }
        let detail = format!(
            "this sandbox has no network, so {} would hang",
            self.subject()
        );
        blocked(
            LaunchReason::NoNetwork,
            detail,
            "Run it outside the sandbox, or give the sandbox network access.".into(),
        )
    }

    fn unguarded(&mut self) -> Clear {
        let Target {
            guard_variable,
            guard_versions,
            ..
        } = *self.target;
        if guard_variable.is_empty()
            || self.facts.machine.var(guard_variable).as_deref() != Some("1")
        {
            return Ok(());
        }
        let is_guarded = within(guard_versions, self.report.version.as_deref());
        if is_guarded == Some(false) {
            return Ok(());
        }
        self.report.unset_env.push(guard_variable);
        let fix = format!("Launch it without {guard_variable} in its environment");
        if is_guarded.is_some() {
            return blocked(
                LaunchReason::NestedGuard,
                format!("{} refuses to start inside another session", self.subject()),
                fix + ", or update it.",
            );
        }
        let detail = format!(
            "the version of {} is not known, and releases {guard_versions} refuse to start inside another session",
            self.subject()
        );
        unknown(
            LaunchReason::VersionUnknown,
            detail,
            fix + ", or ask again with --probe or --target-version.",
        )
    }

    fn logged_in(&self) -> Clear {
        let Target {
            stripped_variable,
            login_variables,
            login_probe,
            program,
            ..
        } = *self.target;
        let Some(other_login) = login_variables.first() else {
            return Ok(());
        };
        let fix =
            format!("Log in once from a terminal, or set {other_login}, which children inherit.");
        // An older release would take these arguments for a prompt, and call a model.
        if within(
            self.target.stripping_versions,
            self.report.version.as_deref(),
        ) == Some(true)
        {
            match self.probe(login_probe) {
                Some(Ok((Some(0), _))) => return Ok(()),
                Some(Ok((Some(_), _))) => {
                    return blocked(
                        LaunchReason::NoLogin,
                        format!("`{program} {}` finds no login", login_probe.join(" ")),
                        fix,
                    );
                }
                _ => {}
            }
        }
        if !self.parent_strips_login() || self.has_login() {
            return Ok(());
        }
        let detail = format!(
            "no login is visible, and this session keeps {stripped_variable} from its children; one in a keychain cannot be seen"
        );
        unknown(
            LaunchReason::NoLogin,
            detail,
            fix + " --probe asks the program itself.",
        )
    }

    fn parent_strips_login(&self) -> bool {
        let parent = self
            .facts
            .detected
            .report
            .agent
            .as_ref()
            .filter(|agent| agent.id == self.target.agent);
        let by_version = within(
            self.target.stripping_versions,
            parent.and_then(|agent| agent.version.as_deref()),
        );
        by_version.unwrap_or_else(|| self.facts.machine.flag(self.target.stripping_marker))
    }

    fn has_login(&self) -> bool {
        let machine = self.facts.machine;
        let is_on = |name: &&str| {
            machine
                .var(name)
                .is_some_and(|value| text::is_truthy(&value))
        };
        let in_settings = |pointer: &&str| {
            self.facts
                .agent_setting(pointer, Exposure::Presence)
                .is_ok()
        };
        self.target.login_variables.iter().any(is_on)
            || Claude
                .home(&self.facts.place())
                .is_some_and(|it| machine.exists(&machine.paths.join(&it, self.target.login_file)))
            || self.target.login_settings.iter().any(in_settings)
    }
}

fn within(range: &str, version: Option<&str>) -> Option<bool> {
    Range::parse(range)?.contains(version?)
}
