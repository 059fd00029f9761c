//! The typed calls. `wit/world.wit` documents their arguments.

use crate::facts::Facts;
use crate::model::{
    ChosenProfile, Detection, Failure, Inquiry, Inventory, Launch, LaunchVerdict, Readiness,
    Request, Response, Result, Submission, Vetting,
};
use crate::world::host::{Host, World};
use crate::world::{Machine, Snapshot};
use crate::{commands, profile, text};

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

pub fn detect(host: &dyn Host, request: &Request) -> Result<Detection> {
    within(host, request, false, |facts| {
        Ok(facts.detected.report.clone())
    })
}

pub fn plugins(host: &dyn Host, request: &Request) -> Result<Inventory> {
    within(host, request, false, |facts| {
        Ok(facts.catalog().report(facts.machine))
    })
}

pub fn check(host: &dyn Host, chosen: &ChosenProfile, request: &Request) -> Result<Readiness> {
    within(host, request, false, |facts| {
        commands::check::check(facts, host, &profile::load(host, chosen)?, chosen, request)
    })
}

pub fn spawn(host: &dyn Host, launch: &Launch, request: &Request) -> Result<LaunchVerdict> {
    within(host, request, false, |facts| {
        commands::spawn::spawn(facts, host, launch, request)
    })
}

pub fn ask(host: &dyn Host, inquiry: Inquiry, request: &Request) -> Result<Response> {
    within(host, request, false, |facts| {
        commands::ask::ask(facts, host, inquiry, request)
    })
}

pub fn recover(host: &dyn Host, failure: &Failure, request: &Request) -> Result<Response> {
    within(host, request, false, |facts| {
        commands::ask::recover(facts, host, failure, request)
    })
}

pub fn vet(
    host: &dyn Host,
    chosen: &ChosenProfile,
    submission: &Submission,
    request: &Request,
) -> Result<Vetting> {
    commands::vet::vet(
        host,
        &profile::load(host, chosen)?,
        submission,
        request.explain,
    )
}
