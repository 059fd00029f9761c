//! What `pack` copies, and how it writes.

use std::env::consts::{ARCH, OS};
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use crate::bindings::packing::Program;

pub fn own_program() -> io::Result<Program> {
    Ok(Program {
        name: format!("hostsense-{OS}-{ARCH}"),
        bytes: fs::read(std::env::current_exe()?)?,
    })
}

/// By renaming, so that nobody runs half a file.
pub fn replace(path: &Path, bytes: &[u8], executable: bool) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path)).map_err(|error| match error.kind() {
        ErrorKind::AlreadyExists | ErrorKind::NotADirectory => {
            io::Error::other("a file is in the way")
        }
        _ => error,
    })?;
    let draft = path.with_added_extension(format!("{}.tmp", std::process::id()));
    let written = create(&draft, executable)?.write_all(bytes);
    written
        .and_then(|()| fs::rename(&draft, path))
        .inspect_err(|_| drop(fs::remove_file(&draft)))
}

#[cfg(unix)]
fn create(path: &Path, executable: bool) -> io::Result<File> {
    use std::os::unix::fs::OpenOptionsExt;
    let mode = if executable { 0o777 } else { 0o666 };
    File::options()
        .write(true)
        .create_new(true)
        .mode(mode)
        .open(path)
}

#[cfg(not(unix))]
fn create(path: &Path, _executable: bool) -> io::Result<File> {
    File::create_new(path)
}
