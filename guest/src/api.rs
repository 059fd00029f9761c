//! The typed calls. `wit/world.wit` documents their arguments.

use crate::error::{Error, Result};
use crate::facts::Facts;
use crate::host::{Host, World};
use crate::prelude::*;
use crate::report::{Choice, Detection, Inventory, LaunchVerdict, Readiness, Response, Vetting};
pub use crate::world::Context;
use crate::world::{Machine, Snapshot};
use crate::{data, profile, text};

/// Text with the name that errors give it.
pub struct Named {
    pub name: String,
    pub text: String,
}

#[derive(Default)]
pub struct Request {
    pub snapshot: Option<Named>,
    pub context: Context,
    pub deny: Vec<String>,
    pub answers: Vec<(String, String)>,
    pub prompting: Prompting,
    pub explain: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Prompting {
    #[default]
    Auto,
    Return,
    Off,
    Terminal,
}

impl Prompting {
    pub fn parse(name: &str) -> Result<Self> {
        let names = ["auto", "return", "off", "terminal"];
        let position = names
            .iter()
            .position(|it| *it == name)
            .ok_or_else(|| Error::unknown("prompting", name, &names))?;
        Ok([Self::Auto, Self::Return, Self::Off, Self::Terminal][position])
    }
}

#[derive(Default)]
pub struct Profile {
    pub name: String,
    pub source: Option<String>,
    pub settings: Vec<(String, String)>,
    pub task: Option<String>,
}

pub struct Launch {
    pub program: String,
    pub target_version: Option<String>,
    pub probe: bool,
}

pub struct Inquiry {
    pub id: String,
    pub text: String,
    pub choices: Vec<Choice>,
    pub default_choice: Option<String>,
}

pub struct Failure {
    pub step: String,
    pub error: String,
    pub suggestion: Option<String>,
    pub previous_fixes: Vec<String>,
    pub default_choice: Option<String>,
}

pub struct Submission {
    pub integration: String,
    pub path: String,
    pub against: Option<String>,
    pub format: Option<String>,
    pub objection: Option<String>,
}

/// A text file that the caller named. The error is a cause, to follow the path.
pub(crate) fn read_text(
    host: &dyn Host,
    path: &str,
    limit: usize,
) -> core::result::Result<String, String> {
    let bytes = host
        .read_input(path, limit.min(data::MAX_INPUT_BYTES) + 1)
        .map_err(|cause| format!("cannot be read: {cause}"))?;
    if bytes.len() > limit {
        return Err(format!("is larger than the limit of {} KiB", limit >> 10));
    }
    text::decode(&bytes).ok_or("is not text".into())
}

/// Runs `work` on the request's world: its snapshot, or else the host's.
pub(crate) fn within<T>(
    host: &dyn Host,
    request: &Request,
    record: bool,
    work: impl FnOnce(&Facts) -> Result<T>,
) -> Result<T> {
    let snapshot = request
        .snapshot
        .as_ref()
        .map(|it| Snapshot::parse(&it.name, &it.text))
        .transpose()?;
    work(&Facts::new(&machine(
        host,
        snapshot.as_ref(),
        request,
        record,
    )?))
}

fn machine<'a>(
    host: &'a dyn Host,
    snapshot: Option<&'a Snapshot>,
    request: &Request,
    record: bool,
) -> Result<Machine<'a>> {
    let Some(snapshot) = snapshot else {
        return Machine::new(host, request.context.clone(), &request.deny, record);
    };
    let deny = [&request.deny[..], &snapshot.denied].concat();
    let machine = Machine::new(
        snapshot as &dyn World,
        request.context.clone(),
        &deny,
        record,
    )?;
    if !snapshot.ignored.is_empty() {
        machine.warn(format!(
            "the snapshot's keys {} mean nothing here",
            text::list(&snapshot.ignored, "and")
        ));
    }
    Ok(machine)
}

impl Request {
    /// A probe would start a real program on the word of a snapshot.
    pub(crate) fn allows(&self, launch: &Launch) -> Result<()> {
        if launch.probe && self.snapshot.is_some() {
            return Err(Error::usage(
                "a probe cannot run in a snapshot",
                "leave out the probe, or the snapshot",
            ));
        }
        Ok(())
    }
}

pub fn detect(host: &dyn Host, request: &Request) -> Result<Detection> {
    within(host, request, false, |facts| {
        Ok(facts.detected.report.clone())
    })
}

pub fn plugins(host: &dyn Host, request: &Request) -> Result<Inventory> {
    within(host, request, false, |facts| {
        Ok(facts.scan().into_report(facts.machine))
    })
}

pub fn check(host: &dyn Host, chosen: &Profile, request: &Request) -> Result<Readiness> {
    within(host, request, false, |facts| {
        crate::check::check(facts, host, &profile::load(host, chosen)?, chosen, request)
    })
}

pub fn spawn(host: &dyn Host, launch: &Launch, request: &Request) -> Result<LaunchVerdict> {
    request.allows(launch)?;
    within(host, request, false, |facts| {
        crate::spawn::spawn(facts, host, launch)
    })
}

pub fn ask(host: &dyn Host, inquiry: Inquiry, request: &Request) -> Result<Response> {
    within(host, request, false, |facts| {
        crate::ask::ask(facts, host, inquiry, request)
    })
}

pub fn recover(host: &dyn Host, failure: &Failure, request: &Request) -> Result<Response> {
    within(host, request, false, |facts| {
        crate::ask::recover(facts, host, failure, request)
    })
}

pub fn vet(
    host: &dyn Host,
    chosen: &Profile,
    submission: &Submission,
    request: &Request,
) -> Result<Vetting> {
    crate::vet::vet(
        host,
        &profile::load(host, chosen)?,
        submission,
        request.explain,
    )
}
