//! The flags of `hostsense mcp`, as the component hands them over.

use std::fs;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use hostsense::{Builder, Capability, Prompting, Session};

use hostsense::command::MAX_INPUT_BYTES;

const DEFAULT_ELICITATION_TIMEOUT: Duration = Duration::from_secs(120);

pub struct Options {
    /// What every session of this server starts from.
    pub world: Builder,
    pub elicitation_timeout: Duration,
}

impl Options {
    pub fn parse(options: &[(String, String)]) -> Result<Self> {
        let mut world = Session::builder().prompting(Prompting::Return);
        let mut elicitation_timeout = DEFAULT_ELICITATION_TIMEOUT;
        for (name, value) in options {
            match name.as_str() {
                "snapshot" => {
                    world = with_snapshot(world, value)
                        .with_context(|| format!("cannot use the snapshot {value:?}"))?
                }
                "deny" => world = world.deny(capability(value)?),
                "elicitation-timeout" => elicitation_timeout = seconds(value)?,
                // These shape a printed report, and a server prints none.
                "json" | "explain" | "quiet" | "color" => {}
                _ => bail!(
                    "`mcp` does not take --{name}; its client gives context and answers with each call"
                ),
            }
        }
        Ok(Self {
            world,
            elicitation_timeout,
        })
    }
}

fn with_snapshot(world: Builder, path: &str) -> Result<Builder> {
    let metadata = fs::metadata(path)?;
    ensure!(metadata.is_file(), "it is not a regular file");
    ensure!(
        metadata.len() <= MAX_INPUT_BYTES,
        "it is larger than {MAX_INPUT_BYTES} bytes"
    );
    let world = world.snapshot(fs::read_to_string(path)?);
    // A bad snapshot is the fault of whoever starts the server, so it must not wait for the first call.
    world.clone().build().detect()?;
    Ok(world)
}

fn capability(name: &str) -> Result<Capability> {
    Ok(match name {
        "env" => Capability::Env,
        "fs" => Capability::Fs,
        "process" => Capability::Process,
        "record" => Capability::Record,
        _ => bail!("--deny takes env, fs, process or record, not {name:?}"),
    })
}

fn seconds(text: &str) -> Result<Duration> {
    let seconds = text
        .parse()
        .ok()
        .filter(|&seconds| seconds > 0)
        .map(Duration::from_secs);
    seconds.with_context(|| {
        format!("--elicitation-timeout takes a whole number of seconds above 0, not {text:?}")
    })
}
