//! The real machine, read-only.

mod ancestors;

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use crate::{Capabilities, Entry, Process, Refusal};

/// The machine that this process runs on: its variables, files, ancestors and terminal.
#[derive(Clone, Copy, Debug, Default)]
pub struct Live;

impl Capabilities for Live {
    fn var(&self, name: &str) -> Result<Option<String>, Refusal> {
        Ok(std::env::var_os(name).map(|value| value.to_string_lossy().into_owned()))
    }

    fn cwd(&self) -> Option<PathBuf> {
        std::env::current_dir().ok()
    }

    fn entry(&self, path: &Path) -> Result<Option<Entry>, Refusal> {
        let metadata = match fs::symlink_metadata(path) {
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                return Ok(None);
            }
            other => other.map_err(unreadable)?,
        };
        Ok(Some(match metadata.file_type() {
            kind if kind.is_symlink() => Entry::Link(fs::read_link(path).map_err(unreadable)?),
            kind if kind.is_dir() => Entry::Folder,
            kind if !kind.is_file() => Entry::Special,
            _ if is_executable(&metadata) => Entry::Executable,
            _ => Entry::File,
        }))
    }

    fn read_folder(&self, path: &Path, limit: usize) -> Result<Vec<String>, Refusal> {
        let entries = fs::read_dir(path)
            .map_err(unreadable)?
            .map_while(Result::ok);
        Ok(entries
            .filter_map(|entry| entry.file_name().into_string().ok())
            .take(limit)
            .collect())
    }

    fn real_path(&self, path: &Path) -> Result<PathBuf, Refusal> {
        if has_no_links(path) {
            return Ok(path.components().collect());
        }
        fs::canonicalize(path).map_err(unreadable)
    }

    fn read(&self, path: &Path, limit: usize) -> Result<Vec<u8>, Refusal> {
        read_regular(path, 0, limit as u64).map_err(unreadable)
    }

    fn read_record(&self, path: &Path, offset: u64, limit: usize) -> Result<Vec<u8>, Refusal> {
        read_regular(path, offset, limit as u64).map_err(unreadable)
    }

    fn ancestors(&self) -> Option<Vec<Process>> {
        ancestors::list()
    }

    fn terminal(&self) -> Option<bool> {
        Some(crate::caller::terminal::is_available())
    }
}

/// Asks the kernel once, where `canonicalize` asks about each part of the path. False when in doubt.
#[cfg(target_os = "linux")]
fn has_no_links(path: &Path) -> bool {
    use rustix::fs::{CWD, Mode, OFlags, ResolveFlags, openat2};

    let is_plain = path.is_absolute() && path.iter().all(|part| part != "..");
    let flags = OFlags::PATH | OFlags::CLOEXEC;
    is_plain && openat2(CWD, path, flags, Mode::empty(), ResolveFlags::NO_SYMLINKS).is_ok()
}

#[cfg(not(target_os = "linux"))]
fn has_no_links(_: &Path) -> bool {
    false
}

fn read_regular(path: &Path, offset: u64, limit: u64) -> io::Result<Vec<u8>> {
    let mut file = open_without_waiting(path)?;
    let metadata = file.metadata()?;
    if !metadata.is_file() {
        return Err(ErrorKind::InvalidInput.into());
    }
    if offset > 0 {
        file.seek(SeekFrom::Start(offset))?;
    }
    let expected = metadata.len().saturating_sub(offset).min(limit);
    let mut bytes = Vec::with_capacity(expected as usize + 1);
    file.take(limit).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn unreadable(_: io::Error) -> Refusal {
    Refusal::Unreadable
}

/// A plain `open` of a FIFO waits for a writer.
#[cfg(unix)]
pub(crate) fn open_without_waiting(path: &Path) -> io::Result<File> {
    use rustix::fs::{Mode, OFlags};
    let flags = OFlags::RDONLY | OFlags::NONBLOCK | OFlags::NOCTTY | OFlags::CLOEXEC;
    Ok(rustix::fs::open(path, flags, Mode::empty())?.into())
}

#[cfg(not(unix))]
pub(crate) fn open_without_waiting(path: &Path) -> io::Result<File> {
    File::open(path)
}

#[cfg(unix)]
fn is_executable(metadata: &Metadata) -> bool {
    std::os::unix::fs::MetadataExt::mode(metadata) & 0o111 != 0
}

#[cfg(not(unix))]
fn is_executable(_: &Metadata) -> bool {
    true
}
