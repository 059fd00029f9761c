//! Turns grants.json into the constants of the `grants` module. Only build scripts use it: this crate's and the WASI adapters'.

use std::fmt::Write;

use anyhow::{Context, Result};
use serde_json::Value;

const PATH_LISTS: [&str; 6] = [
    "credential_files",
    "manifests",
    "key_files",
    "record_files",
    "program_files",
    "batch_files",
];

pub fn constants(grants: &Value) -> Result<String> {
    let mut code = String::new();
    writeln!(
        code,
        "const SECRET_VARIABLES: &[&str] = &{};",
        grants["secret_variables"]
    )?;
    for name in PATH_LISTS {
        let patterns: Vec<String> = serde_json::from_value(grants[name].clone())?;
        let split: Vec<Vec<&str>> = patterns.iter().map(|it| it.split('/').collect()).collect();
        let slices = format!("{split:?}").replace('[', "&[");
        writeln!(code, "const {}: Patterns = {slices};", name.to_uppercase())?;
    }
    writeln!(
        code,
        "const PROBE_ARGUMENTS: &[&[&str]] = {};",
        grants["probe_arguments"].to_string().replace('[', "&[")
    )?;
    writeln!(
        code,
        "/// Names the file that takes a hook's exports.\npub const EXPORTS_VARIABLE: &str = {};",
        grants["exports_variable"]
    )?;
    for (name, limit) in grants["limits"]
        .as_object()
        .context("grants.json has no limits")?
    {
        writeln!(
            code,
            "/// From grants.json.\npub const MAX_{}: u64 = {limit};",
            name.to_uppercase()
        )?;
    }
    Ok(code)
}
