//! Turns grants.json into the constants of grants.rs. Only build scripts use it: this crate's and the WASI adapters'.

use std::fmt::Write;

use anyhow::{Context, Result};
use serde_json::Value;

pub fn constants(grants: &Value) -> Result<String> {
    let mut code = String::new();
    for name in ["secret_variables", "credential_files", "manifests"] {
        writeln!(
            code,
            "const {}: &[&str] = &{};",
            name.to_uppercase(),
            grants[name]
        )?;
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
