//! Reads a file or pipe that the caller named, without ever waiting long.

use std::io::{self, IsTerminal, Read};
use std::path::Path;
use std::sync::mpsc;
use std::time::Duration;

use crate::grants::MAX_INPUT_WAIT_MS;

/// Whether `path` is a pipe, a socket or a device.
pub fn is_stream(path: &Path) -> bool {
    path.metadata()
        .is_ok_and(|file| !file.is_file() && !file.is_dir())
}

pub fn read(path: &str, limit: u64) -> io::Result<Vec<u8>> {
    if path == "-" {
        return read_stream(io::stdin(), limit);
    }
    let file = crate::live::open_without_waiting(path.as_ref())?;
    let metadata = file.metadata()?;
    if metadata.is_file() || metadata.is_dir() {
        let mut bytes = Vec::new();
        file.take(limit).read_to_end(&mut bytes)?;
        return Ok(bytes);
    }
    #[cfg(unix)]
    rustix::fs::fcntl_setfl(&file, rustix::fs::OFlags::empty())?;
    read_stream(file, limit)
}

/// A thread does the reading, because no portable read has a time limit.
fn read_stream(stream: impl Read + IsTerminal + Send + 'static, limit: u64) -> io::Result<Vec<u8>> {
    if stream.is_terminal() {
        return Err(io::Error::other("it is a terminal"));
    }
    let (sender, chunks) = mpsc::channel();
    std::thread::Builder::new().spawn(move || {
        let (mut stream, mut buffer) = (stream.take(limit), vec![0; 64 << 10]);
        while let Ok(count @ 1..) = stream.read(&mut buffer) {
            if sender.send(buffer[..count].to_vec()).is_err() {
                break;
            }
        }
    })?;
    let mut bytes = Vec::new();
    while let Ok(chunk) = chunks.recv_timeout(Duration::from_millis(MAX_INPUT_WAIT_MS)) {
        bytes.extend(chunk);
    }
    Ok(bytes)
}
