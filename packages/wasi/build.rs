//! Turns grants.json into the constants that host/src/grants.rs expects. The provider and the runner share it.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

use serde_json::Value;

const GRANTS: &str = "../../../wit/grants.json";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={GRANTS}");
    let grants: Value = serde_json::from_str(&fs::read_to_string(GRANTS)?)?;
    let mut code = String::new();
    for name in ["secret_variables", "credential_files", "manifests"] {
        writeln!(code, "const {}: &[&str] = &{};", name.to_uppercase(), grants[name])?;
    }
    let probe_arguments = grants["probe_arguments"].to_string().replace('[', "&[");
    writeln!(code, "const PROBE_ARGUMENTS: &[&[&str]] = {probe_arguments};")?;
    writeln!(code, "pub const EXPORTS_VARIABLE: &str = {};", grants["exports_variable"])?;
    for (name, limit) in grants["limits"].as_object().ok_or("grants.json has no limits")? {
        writeln!(code, "pub const MAX_{}: u64 = {limit};", name.to_uppercase())?;
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("grants.rs"), code)?)
}
