//! Reads a file or standard input that the caller named, without ever waiting long.

use std::io::{self, ErrorKind, IsTerminal};
use std::path::Path;

use wasip2::clocks::monotonic_clock;

use crate::files;
use crate::grants::MAX_INPUT_WAIT_MS;

pub fn read(path: &str, limit: u64) -> Result<Vec<u8>, String> {
    let bytes = match path {
        "-" => read_stdin(limit),
        _ => files::read_regular(
            &Path::new(&files::cwd().unwrap_or_default()).join(path),
            0,
            limit,
        ),
    };
    bytes.map_err(|error| match error.kind() {
        ErrorKind::NotFound | ErrorKind::NotADirectory => "no such file".into(),
        ErrorKind::PermissionDenied => "permission denied".into(),
        ErrorKind::IsADirectory => "it is a folder".into(),
        _ => error.to_string(),
    })
}

fn read_stdin(limit: u64) -> io::Result<Vec<u8>> {
    if io::stdin().is_terminal() {
        return Err(io::Error::other("it is a terminal"));
    }
    let stdin = wasip2::cli::stdin::get_stdin();
    let readable = stdin.subscribe();
    let mut bytes = Vec::new();
    while (bytes.len() as u64) < limit {
        let silence = monotonic_clock::subscribe_duration(MAX_INPUT_WAIT_MS * 1_000_000);
        wasip2::io::poll::poll(&[&readable, &silence]);
        if !readable.ready() {
            break;
        }
        let Ok(chunk) = stdin.read((limit - bytes.len() as u64).min(64 << 10)) else {
            break;
        };
        bytes.extend(chunk);
    }
    Ok(bytes)
}
