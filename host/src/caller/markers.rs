//! Empty files in the user's cache folder, by which a hook knows what it has said.

use std::fs::{self, DirBuilder, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::Capabilities;
use crate::grants::MAX_MARKER_DAYS;

const KEEP: Duration = Duration::from_secs(MAX_MARKER_DAYS * 24 * 60 * 60);

/// Every host uses the same folder, so that plugins that ship different ones still agree.
pub fn folder(world: &dyn Capabilities) -> Option<PathBuf> {
    let named = |variable| {
        let path = PathBuf::from(world.var(variable).ok()??);
        path.is_absolute().then_some(path)
    };
    let in_home = |below| Some(named("HOME").filter(|home| home.is_dir())?.join(below));
    let cache = match world.os() {
        "windows" => named("LOCALAPPDATA"),
        "macos" => named("XDG_CACHE_HOME").or_else(|| in_home("Library/Caches")),
        _ => named("XDG_CACHE_HOME").or_else(|| in_home(".cache")),
    };
    Some(cache?.join("hostsense/markers"))
}

/// True if this call made the marker.
pub fn mark(folder: &Path, name: &str) -> io::Result<bool> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)?;
    match File::create_new(folder.join(name)) {
        Ok(_) => {
            // Another hook may be clearing up too, and what is left goes next time.
            let _ = remove_old(folder);
            Ok(true)
        }
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(false),
        Err(error) => Err(error),
    }
}

fn remove_old(folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let metadata = entry.metadata()?;
        let age = metadata.modified()?.elapsed().unwrap_or_default();
        if metadata.len() == 0 && age > KEEP {
            fs::remove_file(entry.path())?;
        }
    }
    Ok(())
}
