//! The `fs` import, over the folders that the WASI host opened.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::path::{Component, Path, PathBuf};
use std::sync::{LazyLock, OnceLock};

use crate::fs::{self, Entry, Refusal};
use crate::{Provider, grants};

/// Linux's own limit for one path.
const MAX_LINKS: u32 = 40;

/// The given folders. As in wasi-libc, a relative name such as `.` starts at the root.
static GIVEN: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
    wasip2::filesystem::preopens::get_directories()
        .into_iter()
        .map(|(_, name)| Path::new("/").join(name))
        .collect()
});

/// An instance serves one export call, so the first confinement is the only one.
static ROOTS: OnceLock<Vec<PathBuf>> = OnceLock::new();

impl fs::Guest for Provider {
    fn cwd() -> Option<String> {
        cwd()
    }

    fn confine(roots: Vec<String>) {
        ROOTS.get_or_init(|| {
            roots
                .iter()
                .filter_map(|root| real_path(Path::new(root)).ok())
                .collect()
        });
    }

    fn stat(path: String) -> Result<Option<Entry>, Refusal> {
        match entry(Path::new(&path)) {
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                Ok(None)
            }
            other => other.map(Some).map_err(unreadable),
        }
    }

    fn read_folder(path: String) -> Result<Vec<String>, Refusal> {
        let limit = grants::MAX_FOLDER_ENTRIES as usize + 1;
        let mut names = ways_to_given_folders(Path::new(&path));
        match std::fs::read_dir(&path) {
            Ok(entries) => {
                let entries = entries.map_while(Result::ok);
                names.extend(
                    entries
                        .filter_map(|entry| entry.file_name().into_string().ok())
                        .take(limit),
                );
            }
            Err(error) if names.is_empty() => return Err(unreadable(error)),
            Err(_) => {}
        }
        Ok(names.into_iter().take(limit).collect())
    }

    fn read(path: String, limit: u32) -> Result<Vec<u8>, Refusal> {
        let roots = ROOTS.get().map_or(&[][..], Vec::as_slice);
        let limit = (grants::MAX_FILE_BYTES + 1).min(limit.into());
        read_if(&path, 0, limit, |path, real| {
            grants::may_read(path, real, roots)
        })
    }
}

/// Up to `limit` bytes from `offset`, if `is_granted` says so of the path and its real path.
pub fn read_if(
    path: &str,
    offset: u64,
    limit: u64,
    is_granted: impl FnOnce(&Path, &Path) -> bool,
) -> Result<Vec<u8>, Refusal> {
    let path = Path::new(path);
    let real = real_path(path).map_err(unreadable)?;
    if !is_granted(path, &real) {
        return Err(Refusal::NotGranted);
    }
    read_regular(&real, offset, limit).map_err(unreadable)
}

/// Many hosts give no working directory, so `PWD` stands in.
pub fn cwd() -> Option<String> {
    let given = wasip2::cli::environment::initial_cwd().or_else(|| std::env::var("PWD").ok());
    given.filter(|cwd| cwd.starts_with('/'))
}

/// Looks before it opens, because WASI cannot open a FIFO without waiting for a writer.
pub fn read_regular(path: &Path, offset: u64, limit: u64) -> io::Result<Vec<u8>> {
    match std::fs::metadata(path)?.file_type() {
        kind if kind.is_dir() => return Err(ErrorKind::IsADirectory.into()),
        kind if !kind.is_file() => return Err(io::Error::other("it is not a regular file")),
        _ => {}
    }
    let mut bytes = Vec::new();
    let mut file = File::open(path)?;
    file.seek(SeekFrom::Start(offset))?;
    file.take(limit).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn entry(path: &Path) -> io::Result<Entry> {
    // The component looks at each parent of a path, and WASI does not know the parents of the given folders.
    if GIVEN.iter().any(|given| given.starts_with(path)) {
        return Ok(Entry::Folder);
    }
    Ok(match std::fs::symlink_metadata(path)?.file_type() {
        kind if kind.is_symlink() => {
            Entry::Link(std::fs::read_link(path)?.to_string_lossy().into_owned())
        }
        kind if kind.is_dir() => Entry::Folder,
        // WASI has no permission bits.
        kind if kind.is_file() => Entry::Executable,
        _ => Entry::Special,
    })
}

/// The names in `folder` that are, or lead to, a given folder.
fn ways_to_given_folders(folder: &Path) -> BTreeSet<String> {
    let next = |given: &PathBuf| {
        Some(
            given
                .strip_prefix(folder)
                .ok()?
                .iter()
                .next()?
                .to_str()?
                .to_owned(),
        )
    };
    GIVEN.iter().filter_map(next).collect()
}

/// `path` with its links followed. WASI itself follows none that leads from one given folder to another.
fn real_path(path: &Path) -> io::Result<PathBuf> {
    let mut real = PathBuf::from("/");
    follow(&mut real, path, &mut 0)?;
    Ok(real)
}

fn follow(real: &mut PathBuf, path: &Path, links: &mut u32) -> io::Result<()> {
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => drop(real.pop()),
            _ => {
                real.push(part);
                if let Entry::Link(target) = entry(real)? {
                    *links += 1;
                    if *links > MAX_LINKS {
                        return Err(io::Error::other("too many links"));
                    }
                    real.pop();
                    follow(real, Path::new(&target), links)?;
                }
            }
        }
    }
    Ok(())
}

fn unreadable(_: io::Error) -> Refusal {
    Refusal::Unreadable
}
