//! `spawn`: whether launching an agent from here will work.

use crate::data::{AGENTS, Agent};
use crate::facts::Facts;
use crate::lookup::launch::judge;
use crate::model::{Error, Launch, LaunchVerdict, Request, Result};
use crate::parse::version;
use crate::world::host::Host;

pub fn spawn(
    facts: &Facts,
    host: &dyn Host,
    launch: &Launch,
    request: &Request,
) -> Result<LaunchVerdict> {
    // A probe would start a real program on the word of a snapshot.
    if launch.probe && (request.snapshot.is_some() || request.world.is_some()) {
        return Err(Error::usage(
            "a probe cannot run in a snapshot",
            "leave out the probe, or the snapshot",
        ));
    }

    let agent = Agent::launched_by(&launch.program)
        .ok_or_else(|| Error::unknown("program", &launch.program, &AGENTS.commands()))?;
    if let Some(given) = launch
        .target_version
        .as_ref()
        .filter(|given| version::parse(given).is_none())
    {
        return Err(Error::usage(
            &format!("the target version `{given}` is not a version"),
            "write it like 2.1.50",
        ));
    }
    Ok(judge(
        facts,
        agent,
        launch.target_version.clone(),
        launch.probe.then_some(host),
    ))
}
