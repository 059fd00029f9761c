//! The rules of grants.json. They hold whatever the component asks for. Uses only `std`, so that the WASI adapter
//! can share it.

mod consent;
mod pattern;

use std::path::{Path, PathBuf};

pub use self::consent::{Consent, Records, may_be_command};
use self::pattern::{Patterns, path_matches, text_matches};

include!(concat!(env!("OUT_DIR"), "/grants.rs"));

/// Whether a variable may be tested for presence only.
pub fn is_secret(name: &str) -> bool {
    let name = name.to_ascii_uppercase().replace('-', "_");
    SECRET_VARIABLES
        .iter()
        .any(|pattern| text_matches(pattern, &name))
}

/// Whether the contents of `path`, which leads to `real`, may be read. `roots` are real paths.
pub fn may_read(path: &Path, real: &Path, roots: &[PathBuf]) -> bool {
    let is_confined = roots.iter().any(|root| real.starts_with(root));
    (is_confined || path_matches(MANIFESTS, path)) && !is_credential(path, real)
}

/// Whether a file may be read for the names of its keys.
pub fn may_read_keys(path: &Path, real: &Path) -> bool {
    path_matches(KEY_FILES, path)
        && (path_matches(KEY_FILES, real) || !path_matches(CREDENTIAL_FILES, real))
}

/// Whether the start of a program may be read. `has_run_bit` is `None` on a system without permission bits.
pub fn may_read_program(path: &Path, real: &Path, has_run_bit: Option<bool>) -> bool {
    let name = real.file_name().unwrap_or_default();
    let is_executable = has_run_bit.unwrap_or(!name.as_encoded_bytes().contains(&b'.'));
    (is_executable || path_matches(PROGRAM_FILES, path)) && !is_credential(path, real)
}

fn is_credential(path: &Path, real: &Path) -> bool {
    path_matches(CREDENTIAL_FILES, path) || (real != path && path_matches(CREDENTIAL_FILES, real))
}
