//! Composes a WASI command from a chain of components, leaving each one's bytes as they are.

use std::{env, fs};

use anyhow::{Context, Result, bail};
use wac_graph::types::Package;
use wac_graph::{CompositionGraph, EncodeOptions, NodeId};

fn main() -> Result<()> {
    let args: Vec<String> = env::args().skip(1).collect();
    let [provider, component, runner, output] = &args[..] else {
        bail!("usage: hostsense-wasi-compose PROVIDER COMPONENT RUNNER OUTPUT");
    };
    let mut graph = CompositionGraph::new();
    let mut supplied = Vec::new();
    for (name, path) in [
        ("provider", provider),
        ("component", component),
        ("runner", runner),
    ] {
        let exports = instantiate(&mut graph, name, path, &supplied)
            .with_context(|| format!("cannot use {path}"))?;
        supplied.extend(exports);
    }
    let is_run = |(name, _): &(String, NodeId)| name.starts_with("wasi:cli/run@");
    let (name, run) = supplied
        .into_iter()
        .find(is_run)
        .context("the runner does not export wasi:cli/run")?;
    graph.export(run, name)?;
    fs::write(output, graph.encode(EncodeOptions::default())?)
        .with_context(|| format!("cannot write {output}"))
}

/// Connects each import that `supplied` names, and returns the exports. The other imports become the command's.
fn instantiate(
    graph: &mut CompositionGraph,
    name: &str,
    path: &str,
    supplied: &[(String, NodeId)],
) -> Result<Vec<(String, NodeId)>> {
    let package = Package::from_file(&format!("hostsense:{name}"), None, path, graph.types_mut())?;
    let world = graph.types()[package.ty()].clone();
    let package = graph.register_package(package)?;
    let instance = graph.instantiate(package);
    for (import, node) in supplied
        .iter()
        .filter(|(export, _)| world.imports.contains_key(export))
    {
        graph.set_instantiation_argument(instance, import, *node)?;
    }
    let mut alias = |export: &String| {
        Ok((
            export.clone(),
            graph.alias_instance_export(instance, export)?,
        ))
    };
    world.exports.keys().map(&mut alias).collect()
}
