//! The text of files.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use super::host::{Entry, Refusal};
use super::looks::Look;
use super::{Fault, Machine, Reach};
use crate::data::{MAX_FILE_BYTES, MAX_PROGRAM_BYTES};
use crate::{secrets, text};

const IRREGULAR: &str = "is not a regular file";
/// Past this much text, files are read again in place of being kept. A parsed document takes up to 16 times its text.
const MAX_KEPT_BYTES: usize = 2 * MAX_FILE_BYTES;

#[derive(Clone)]
pub struct Text {
    pub real: String,
    pub text: String,
    /// Whether the file goes on.
    pub is_cut: bool,
}

/// Which of the host's grants opens a file.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Access {
    Plain,
    /// A key file may be opened too, so the caller lets out nothing but names.
    Keys,
}

#[derive(Default)]
pub struct Remembered {
    whole: RefCell<BTreeMap<(String, Access), Text>>,
    kept_bytes: Cell<usize>,
}

impl Machine<'_> {
    /// A text file's real path and its first `limit` bytes, and whether there are more. With no `limit`, all of it.
    /// The caller notes the excerpt that it uses.
    pub fn peek_text(&self, path: &str, reach: Reach, limit: Option<usize>) -> Result<Text, Fault> {
        match limit {
            None => self.whole_text(path, reach, Access::Plain),
            Some(limit) => {
                let real = self.regular_file(path, reach)?;
                self.read_text(path, real, Access::Plain, limit)
            }
        }
    }

    /// The start of a program, binary or not. The caller notes the excerpt that it uses.
    pub fn peek_program(&self, path: &str) -> Result<Text, Fault> {
        let real = self.regular_file(path, Reach::Anywhere)?;
        self.refuse_credentials(path, &real)?;
        self.look(Look::Contents(&real));
        let bytes = self.world.read_program(path, &real, MAX_PROGRAM_BYTES);
        let bytes = bytes.map_err(|refusal| self.refused(path, &real, refusal))?;
        Ok(Text {
            real,
            text: String::from_utf8_lossy(&bytes).into(),
            is_cut: bytes.len() >= MAX_PROGRAM_BYTES,
        })
    }

    pub(super) fn whole_text(
        &self,
        path: &str,
        reach: Reach,
        access: Access,
    ) -> Result<Text, Fault> {
        let real = self.regular_file(path, reach)?;
        let key = (path.to_owned(), access);
        if let Some(known) = self.texts.whole.borrow().get(&key) {
            return Ok(known.clone());
        }
        let file = self.read_text(path, real, access, MAX_FILE_BYTES)?;
        if self.has_room_for(&file) {
            self.texts.whole.borrow_mut().insert(key, file.clone());
        }
        Ok(file)
    }

    /// Whether a file may be kept for the rest of the call. If so, it is counted.
    pub(super) fn has_room_for(&self, file: &Text) -> bool {
        let kept_bytes = self.texts.kept_bytes.get() + file.text.len();
        if kept_bytes <= MAX_KEPT_BYTES {
            self.texts.kept_bytes.set(kept_bytes);
        }
        kept_bytes <= MAX_KEPT_BYTES
    }

    /// Its real path.
    pub(super) fn regular_file(&self, path: &str, reach: Reach) -> Result<String, Fault> {
        let located = self.locate_within(path, reach)?;
        match located.entry {
            Entry::File | Entry::Executable => Ok(located.real),
            // A password manager may serve a file through a pipe, which its client can read.
            Entry::Special => Err(self.missed(path, Fault::Refused(IRREGULAR.into()))),
            _ => Err(self.missed(path, Fault::Broken(IRREGULAR.into()))),
        }
    }

    fn refuse_credentials(&self, path: &str, real: &str) -> Result<(), Fault> {
        if secrets::is_credential_file(path) || real != path && secrets::is_credential_file(real) {
            let cause = "may hold credentials, so it is never read";
            return Err(self.missed(path, Fault::Refused(cause.into())));
        }
        Ok(())
    }

    pub(super) fn read_text(
        &self,
        path: &str,
        real: String,
        access: Access,
        limit: usize,
    ) -> Result<Text, Fault> {
        let read = if access == Access::Keys && secrets::may_read_keys(path, &real) {
            self.world.read_keys(path, &real, limit + 1)
        } else {
            self.refuse_credentials(path, &real)?;
            self.world.read(path, &real, limit + 1)
        };
        self.look(Look::Contents(&real));
        let bytes = read.map_err(|refusal| self.refused(path, &real, refusal))?;
        if bytes.len() > MAX_FILE_BYTES {
            return Err(self.refused(path, &real, Refusal::TooLarge));
        }
        let Some(text) = text::decode(&bytes) else {
            self.note(|recording| recording.excerpt(&real, "\0".into()));
            return Err(self.missed(path, Fault::Broken("is not text; save it as UTF-8".into())));
        };
        Ok(Text {
            real,
            text,
            is_cut: bytes.len() > limit,
        })
    }
}
