//! Runs Binaryen's `wasm-opt` on the code inside a component.

use anyhow::{Context, Result, bail};
use wasm_encoder::{Component, ComponentSectionId, RawSection};
use wasmparser::BinaryReader;
use xshell::cmd;

use crate::project::Project;
use crate::toolchains::NPM;

const BINARYEN: &str = "binaryen@132.0.0";
/// What rustc uses for this target. Stripping removes the section that would say so.
const FEATURES: [&str; 3] = [
    "--enable-bulk-memory",
    "--enable-nontrapping-float-to-int",
    "--enable-sign-ext",
];

/// `wasm-opt` reads only core modules. The first is the guest, and the rest refer to its exports by name.
pub fn shrink(project: &Project, component: &[u8]) -> Result<Vec<u8>> {
    let (mut reader, mut output) = (BinaryReader::new(component, 0), Component::new());
    reader.read_bytes(Component::HEADER.len())?;
    while !reader.eof() {
        let (id, size) = (reader.read_u8()?, reader.read_var_u32()?);
        let data = reader.read_bytes(size as usize)?;
        if id == ComponentSectionId::CoreModule as u8 {
            output.section(&RawSection {
                id,
                data: &optimised(project, data)?,
            });
            return Ok([
                output.as_slice(),
                reader.read_bytes(reader.bytes_remaining())?,
            ]
            .concat());
        }
        output.section(&RawSection { id, data });
    }
    bail!("the component has no core module")
}

fn optimised(project: &Project, module: &[u8]) -> Result<Vec<u8>> {
    let (sh, file) = (&project.sh, project.target.join("core.wasm"));
    sh.write_file(&file, module)?;
    cmd!(
        sh,
        "{NPM} exec --yes --package {BINARYEN} -- wasm-opt -Os {FEATURES...} {file} -o {file}"
    )
    .run()
    .context("this needs Node 20 or later, with npm")?;
    Ok(sh.read_binary_file(&file)?)
}
