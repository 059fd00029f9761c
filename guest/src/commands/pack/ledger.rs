//! The scripts folder is someone else's, so `pack` replaces only what it wrote and nobody has changed since.

use sha2::{Digest, Sha256};

use super::folder::{File, Folder};
use crate::model::{Error, ErrorKind, Result};

/// What earlier runs wrote, in the format of `sha256sum`.
pub const PATH: &str = "scripts/hostsense.sha256";
const DIGEST_CHARS: usize = 64;

struct Line {
    digest: String,
    name: String,
}

/// The files to write: those of `wanted` that are ours, and then the ledger.
pub fn plan(folder: &Folder, wanted: Vec<File>) -> Result<Vec<File>> {
    let mut ledger = read(folder)?;
    let mut writes = Vec::new();
    for file in wanted {
        let digest = digest(&file.bytes);
        let line = ledger.iter_mut().find(|line| line.name == file.name());
        let present = folder.read(&file.path)?.map(|bytes| self::digest(&bytes));
        let is_ours = present.is_none() || present.as_ref() == line.as_ref().map(|it| &it.digest);
        if !is_ours {
            // The same bytes, such as a profile that is kept in this folder, stay their owner's.
            if present == Some(digest) {
                continue;
            }
            return Err(not_ours(folder, &file.path));
        }
        match line {
            Some(line) => line.digest = digest,
            None => ledger.push(Line {
                digest,
                name: file.name().into(),
            }),
        }
        writes.push(file);
    }
    let lines = ledger
        .iter()
        .map(|it| format!("{}  {}\n", it.digest, it.name));
    writes.push(File::new(PATH, lines.collect::<String>().into()));
    Ok(writes)
}

fn read(folder: &Folder) -> Result<Vec<Line>> {
    let parse = |line: &str| {
        let (digest, name) = line.split_once("  ")?;
        let is_digest =
            digest.len() == DIGEST_CHARS && digest.bytes().all(|it| it.is_ascii_hexdigit());
        is_digest.then(|| Line {
            digest: digest.into(),
            name: name.into(),
        })
    };
    let bytes = folder.read(PATH)?.unwrap_or_default();
    let text = String::from_utf8_lossy(&bytes);
    let lines: Option<Vec<Line>> = text
        .lines()
        .filter(|it| !it.is_empty())
        .map(parse)
        .collect();
    lines.ok_or_else(|| not_ours(folder, PATH))
}

fn digest(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

fn not_ours(folder: &Folder, path: &str) -> Error {
    let path = folder.quoted(path);
    Error::new(
        ErrorKind::Input,
        &format!(
            "{path} was not written by pack, or has been changed since, so nothing was written"
        ),
        "move or delete it, then pack again",
    )
}
