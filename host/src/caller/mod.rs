//! What the component may do only because the caller asked for it.

pub mod input;
pub mod markers;
pub mod packing;
pub mod program;
pub mod terminal;

use std::io::{self, ErrorKind};

/// Why something failed, in a few words.
pub fn cause(error: io::Error) -> String {
    match error.kind() {
        ErrorKind::NotFound | ErrorKind::NotADirectory => "no such file".into(),
        ErrorKind::PermissionDenied => "permission denied".into(),
        ErrorKind::IsADirectory => "it is a folder".into(),
        _ => error.to_string(),
    }
}
