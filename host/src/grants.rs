//! The rules of grants.json. They hold whatever the component asks for. Uses only `std`, so that the WASI adapter
//! can share it.

use std::path::{Path, PathBuf};

include!(concat!(env!("OUT_DIR"), "/grants.rs"));

/// Whether a variable may be tested for presence only.
pub fn is_secret(name: &str) -> bool {
    matches_any(
        SECRET_VARIABLES,
        &name.to_ascii_uppercase().replace('-', "_"),
    )
}

/// Whether the contents of `path`, which leads to `real`, may be read. `roots` are real paths.
pub fn may_read(path: &Path, real: &Path, roots: &[PathBuf]) -> bool {
    let name = path.file_name().unwrap_or_default();
    let is_manifest = MANIFESTS
        .iter()
        .any(|manifest| name.eq_ignore_ascii_case(manifest));
    (is_manifest || roots.iter().any(|root| real.starts_with(root)))
        && !is_credential(path)
        && (real == path || !is_credential(real))
}

/// Whether a probe may pass these arguments. None of those allowed calls a model.
pub fn may_probe_with(args: &[String]) -> bool {
    PROBE_ARGUMENTS.iter().any(|allowed| *allowed == args)
}

/// The files that a command line names. Only these may be read as the caller's input.
pub fn named_inputs(args: &[String]) -> Vec<String> {
    let values = args.iter().filter_map(|arg| Some(arg.split_once('=')?.1));
    let hook_input = args.iter().any(|arg| arg == "hook").then_some("-");
    args.iter()
        .map(String::as_str)
        .chain(values)
        .chain(hook_input)
        .map(String::from)
        .collect()
}

fn is_credential(path: &Path) -> bool {
    matches_any(
        CREDENTIAL_FILES,
        &path
            .to_string_lossy()
            .to_ascii_lowercase()
            .replace('\\', "/"),
    )
}

fn matches_any(patterns: &[&str], text: &str) -> bool {
    patterns.iter().any(|pattern| matches(pattern, text))
}

fn matches(pattern: &str, text: &str) -> bool {
    let Some((head, pattern)) = pattern.split_once('*') else {
        return pattern == text;
    };
    let (middle, tail) = pattern.rsplit_once('*').unwrap_or(("", pattern));
    let between = text
        .strip_prefix(head)
        .and_then(|rest| rest.strip_suffix(tail));
    between
        .and_then(|rest| {
            middle
                .split('*')
                .try_fold(rest, |rest, part| Some(rest.split_once(part)?.1))
        })
        .is_some()
}
