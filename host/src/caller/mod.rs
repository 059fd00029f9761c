//! What the component may do only because the caller asked for it.

mod input;
mod probe;
pub mod terminal;

use std::io::{self, ErrorKind};

use crate::bindings::caller::Probed;
use crate::grants;

/// What one call's arguments allow.
#[derive(Default)]
pub struct Consent {
    pub inputs: Vec<String>,
    pub probe: bool,
}

impl Consent {
    pub fn read_input(&self, path: &str, limit: u32) -> Result<Vec<u8>, String> {
        if !self.inputs.iter().any(|input| input == path) {
            return Err("not granted".into());
        }
        input::read(path, (grants::MAX_INPUT_BYTES + 1).min(limit.into())).map_err(cause)
    }

    pub fn probe(&self, program: &str, args: &[String]) -> Result<Probed, String> {
        if !self.probe || !grants::may_probe_with(args) {
            return Err("not granted".into());
        }
        probe::run(program, args).map_err(cause)
    }
}

fn cause(error: io::Error) -> String {
    match error.kind() {
        ErrorKind::NotFound | ErrorKind::NotADirectory => "no such file".into(),
        ErrorKind::PermissionDenied => "permission denied".into(),
        ErrorKind::IsADirectory => "it is a folder".into(),
        _ => error.to_string(),
    }
}
