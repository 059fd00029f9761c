//! Builds the WASI command.

use std::path::PathBuf;

use anyhow::Result;
use xshell::cmd;

use crate::component::COMPONENT;
use crate::project::Project;

/// Composes the committed component with the two adapters, and returns the file.
pub fn build(project: &Project) -> Result<PathBuf> {
    let provider = project.build_wasm("hostsense-wasi-provider")?;
    let runner = project.build_wasm("hostsense-wasi-runner")?;
    let command = project.target.join("hostsense-wasi.wasm");
    cmd!(
        project.sh,
        "cargo run --package hostsense-wasi-compose -- {provider} {COMPONENT} {runner} {command}"
    )
    .run()?;
    Ok(command)
}
