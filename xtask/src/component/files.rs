//! Reads the checkout's files in the same way on every system.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use walkdir::{DirEntry, WalkDir};

/// The files at or below `start`, by their `/`-separated name from `root`.
pub fn files_below(root: &Path, start: &str) -> Result<BTreeMap<String, PathBuf>> {
    let mut files = BTreeMap::new();
    if !root.join(start).exists() {
        return Ok(files);
    }
    let walk = WalkDir::new(root.join(start)).into_iter();
    for entry in walk.filter_entry(is_visible) {
        let path = entry?.into_path();
        if path.is_file() {
            let name = path.strip_prefix(root)?.to_string_lossy();
            files.insert(name.replace('\\', "/"), path);
        }
    }
    Ok(files)
}

/// Hidden files belong to editors and operating systems.
fn is_visible(entry: &DirEntry) -> bool {
    !entry.file_name().as_encoded_bytes().starts_with(b".")
}

/// A file's text with CRLF as LF, so that a Windows checkout is not stale.
pub fn read_text(path: &Path) -> Result<String> {
    let text =
        fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(text.replace("\r\n", "\n"))
}
