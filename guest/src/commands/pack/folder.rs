//! The skill's folder. Paths in it are relative, with `/`.

use crate::data::MAX_INPUT_BYTES;
use crate::model::{Error, ErrorKind, Result};
use crate::text;
use crate::world::Paths;
use crate::world::host::{Entry, Host};

const SCRIPTS: &str = "scripts";

pub struct File {
    pub path: String,
    pub bytes: Vec<u8>,
    is_executable: bool,
}

impl File {
    pub fn new(path: &str, bytes: Vec<u8>) -> Self {
        Self {
            path: path.into(),
            bytes,
            is_executable: false,
        }
    }

    pub fn script(name: &str, bytes: Vec<u8>) -> Self {
        Self::new(&format!("{SCRIPTS}/{name}"), bytes)
    }

    pub fn executable(self, is_executable: bool) -> Self {
        Self {
            is_executable,
            ..self
        }
    }

    pub fn name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }
}

pub struct Folder<'a> {
    host: &'a dyn Host,
    paths: Paths,
    /// The host grants files below this spelling only.
    given: &'a str,
    absolute: String,
}

impl<'a> Folder<'a> {
    /// The folder need not exist yet.
    pub fn open(host: &'a dyn Host, given: &'a str) -> Result<Self> {
        if given.is_empty() {
            return Err(Error::usage(
                "the skill's folder is empty text",
                "pass . for the current folder",
            ));
        }
        let paths = Paths {
            windows: host.os() == "windows",
        };
        let from_here = || Some(paths.join(&paths.absolute(&host.cwd()?)?, given));
        let absolute = paths.absolute(given).or_else(from_here);
        let folder = Self {
            host,
            paths,
            given,
            absolute: absolute
                .ok_or_else(|| unwritable(given, "the current folder is not known"))?,
        };
        for path in [".", SCRIPTS] {
            if let Some(Entry::File | Entry::Executable | Entry::Special) = folder.entry(path)? {
                return Err(unwritable(&folder.shown(SCRIPTS), "a file is in the way"));
            }
        }
        Ok(folder)
    }

    pub fn name(&self) -> &str {
        self.paths.name(&self.absolute)
    }

    pub fn shown(&self, path: &str) -> String {
        match self.given {
            "." | "./" => path.into(),
            given => format!("{}/{path}", given.trim_end_matches('/')),
        }
    }

    pub fn quoted(&self, path: &str) -> String {
        quote(&self.shown(path))
    }

    pub fn has(&self, path: &str) -> bool {
        matches!(self.entry(path), Ok(Some(_)))
    }

    /// `None` when nothing is there. Only a regular file may be replaced, so anything else is an error.
    pub fn read(&self, path: &str) -> Result<Option<Vec<u8>>> {
        let refusal = |cause: &str, hint: &str| {
            let message = format!("{} {cause}, so nothing was written", self.quoted(path));
            Error::new(ErrorKind::Input, &message, hint)
        };
        match self.entry(path)? {
            None => return Ok(None),
            Some(Entry::File | Entry::Executable) => {}
            Some(_) => {
                return Err(refusal(
                    "is not a regular file",
                    "move or delete it, then pack again",
                ));
            }
        }
        match self
            .host
            .read_input(&self.granted(path), MAX_INPUT_BYTES + 1)
        {
            Ok(bytes) if bytes.len() <= MAX_INPUT_BYTES => Ok(Some(bytes)),
            Ok(_) => {
                let cause = format!("is larger than {} MiB", MAX_INPUT_BYTES >> 20);
                Err(refusal(&cause, "move or delete it, then pack again"))
            }
            Err(cause) => Err(refusal(
                &format!("cannot be read ({cause})"),
                "check its permissions",
            )),
        }
    }

    pub fn write(&self, file: &File) -> Result<()> {
        let written =
            self.host
                .write_file(&self.granted(&file.path), &file.bytes, file.is_executable);
        written.map_err(|cause| unwritable(&self.shown(&file.path), &cause))
    }

    fn granted(&self, path: &str) -> String {
        format!("{}/{path}", self.given)
    }

    fn entry(&self, path: &str) -> Result<Option<Entry>> {
        let entry = self.host.stat(&self.paths.join(&self.absolute, path));
        entry.map_err(|_| unwritable(self.given, "it cannot be examined"))
    }
}

fn unwritable(path: &str, cause: &str) -> Error {
    let message = format!("cannot write to {}: {cause}", quote(path));
    Error::new(
        ErrorKind::Input,
        &message,
        "name a folder that you may change",
    )
}

/// A path for a message, with every character that a terminal would hide spelt out.
pub fn quote(path: &str) -> String {
    let shown = |c: char| {
        if text::is_unprintable(c) {
            c.escape_unicode().to_string()
        } else {
            c.into()
        }
    };
    format!("\"{}\"", path.chars().map(shown).collect::<String>())
}
