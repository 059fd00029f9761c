//! Files behind the grants. Links are followed here, one step at a time, so that every host and every snapshot agrees
//! on where a path leads.

use std::cell::RefCell;
use std::collections::BTreeMap;

use serde_json::Value;

use super::Machine;
use crate::data::{MAX_FILE_BYTES, MAX_FOLDER_ENTRIES};
use crate::model::Capability;
use crate::parse::json;
use crate::world::host::{Entry, Refusal};
use crate::{secrets, text};

const MAX_LINKS: usize = 40;
const MAX_PATH_BYTES: usize = 4096;
const MAX_PATH_PARTS: usize = 128;

/// Where a path may lead.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    /// The user's own configuration, whose links may lead anywhere: dotfile managers make them.
    Anywhere,
    /// Someone else's files, which must stay within the project, config and plugin folders.
    Granted,
    /// A path that a profile chose, which must stay within the project.
    Project,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Fault {
    Absent,
    /// Files are withheld.
    Denied,
    /// The grants or limits keep it from being read. Holds the cause, to follow the path.
    Refused(String),
    /// It is there and of no use. Holds the cause, to follow the path.
    Broken(String),
}

impl Fault {
    pub fn describe(&self, path: &str) -> String {
        match self {
            Self::Absent => format!("{path} does not exist"),
            Self::Denied => format!("{path} was not read, because files are withheld"),
            Self::Refused(cause) | Self::Broken(cause) => format!("{path} {cause}"),
        }
    }
}

#[derive(Clone)]
pub struct Located {
    /// The path with its links followed.
    pub real: String,
    pub entry: Entry,
}

#[derive(Default)]
pub struct Remembered {
    folders: RefCell<BTreeMap<String, Result<Located, Fault>>>,
    project_roots: RefCell<Vec<String>>,
    granted_roots: RefCell<Vec<String>>,
}

impl Machine<'_> {
    /// Names the project's folders and the agent's extra settings files, to the host too. Only the first call counts.
    pub fn confine(&self, project: &[String], settings: &[String]) {
        self.world.confine(&[project, settings].concat());
        self.files
            .project_roots
            .borrow_mut()
            .extend(project.iter().filter_map(|root| self.real_path(root)));
    }

    /// Grants a config or plugin folder that the user's own configuration names.
    pub fn grant(&self, folder: &str) {
        self.grant_below(folder, "");
    }

    /// Grants one place in a folder that a project may have chosen. A link at `relative` widens nothing.
    pub fn grant_below(&self, folder: &str, relative: &str) {
        if let Some(real) = self
            .real_path(folder)
            .map(|real| self.paths.join(&real, relative))
            && !self.is_below(&real, &self.files.granted_roots)
        {
            self.files.granted_roots.borrow_mut().push(real);
        }
    }

    fn is_below(&self, real: &str, roots: &RefCell<Vec<String>>) -> bool {
        roots
            .borrow()
            .iter()
            .any(|root| self.paths.within(real, root))
    }

    pub fn real_path(&self, path: &str) -> Option<String> {
        self.locate(path).ok().map(|located| located.real)
    }

    pub fn exists(&self, path: &str) -> bool {
        self.locate(path).is_ok()
    }

    pub fn is_folder(&self, path: &str) -> bool {
        self.locate(path)
            .is_ok_and(|located| located.entry == Entry::Folder)
    }

    /// What an absolute, plain path leads to.
    pub fn locate(&self, path: &str) -> Result<Located, Fault> {
        if self.denies(Capability::Fs) {
            return Err(Fault::Denied);
        }
        let is_deep =
            path.len() > 2 * MAX_PATH_PARTS && self.paths.components(path).count() > MAX_PATH_PARTS;
        if is_deep || path.len() > MAX_PATH_BYTES || path.contains('\0') {
            return Err(Fault::Absent);
        }
        self.follow(path)
    }

    fn follow(&self, path: &str) -> Result<Located, Fault> {
        match self.paths.parent(path) {
            None => Ok(Located {
                real: path.into(),
                entry: Entry::Folder,
            }),
            Some(parent) => self.step(self.locate_folder(parent)?, self.paths.name(path), &mut 0),
        }
    }

    fn locate_folder(&self, path: &str) -> Result<Located, Fault> {
        if let Some(known) = self.files.folders.borrow().get(path) {
            return known.clone();
        }
        let located = self.follow(path);
        // A manifest can name long paths without end, but only so many exist.
        if located.is_ok() || path.len() <= 2 * MAX_PATH_PARTS {
            self.files
                .folders
                .borrow_mut()
                .insert(path.into(), located.clone());
        }
        located
    }

    fn step(&self, from: Located, name: &str, links: &mut usize) -> Result<Located, Fault> {
        if from.entry != Entry::Folder {
            return Err(Fault::Absent);
        }
        let real = self.paths.join(&from.real, name);
        if name == ".." {
            return Ok(Located {
                real,
                entry: Entry::Folder,
            });
        }
        let entry = self.world.stat(&real);
        self.note(|recording| recording.entry(&real, &entry));
        match entry
            .map_err(|refusal| self.fault(refusal))?
            .ok_or(Fault::Absent)?
        {
            Entry::Link(_) if *links == MAX_LINKS => {
                Err(Fault::Broken("is a loop of links".into()))
            }
            Entry::Link(target) => {
                *links += 1;
                let (start, rest) = self
                    .paths
                    .split_root(&target)
                    .unwrap_or((from.real, &target));
                let start = Located {
                    real: start,
                    entry: Entry::Folder,
                };
                self.paths
                    .components(rest)
                    .try_fold(start, |from, name| self.step(from, name, links))
            }
            entry => Ok(Located { real, entry }),
        }
    }

    fn fault(&self, refusal: Refusal) -> Fault {
        match refusal {
            Refusal::Denied => {
                self.withheld_by_host(Capability::Fs);
                Fault::Denied
            }
            Refusal::NotGranted => {
                Fault::Refused("is outside the folders that hostsense may read".into())
            }
            Refusal::Unreadable => Fault::Broken("cannot be read; check its permissions".into()),
            Refusal::TooLarge => Fault::Refused(format!(
                "is larger than the limit of {} MiB",
                MAX_FILE_BYTES >> 20
            )),
        }
    }

    /// Like [`Self::locate`], for a path that must stay within `reach`.
    pub fn locate_within(&self, path: &str, reach: Reach) -> Result<Located, Fault> {
        let located = self.locate(path)?;
        let is_granted = reach == Reach::Anywhere
            || reach == Reach::Granted && self.is_below(&located.real, &self.files.granted_roots)
            || self.is_below(&located.real, &self.files.project_roots);
        if is_granted {
            Ok(located)
        } else {
            Err(Fault::Refused(
                "leads outside the folders that hostsense may read".into(),
            ))
        }
    }

    /// Gives a warning that names the file, unless it is only absent or withheld.
    pub fn or_warn<T>(&self, path: &str, result: Result<T, Fault>) -> Option<T> {
        if let Err(fault @ (Fault::Refused(_) | Fault::Broken(_))) = &result {
            self.warn(fault.describe(path));
        }
        result.ok()
    }

    /// The paths in a folder, sorted, without hidden ones. Trouble is a warning.
    pub fn children(&self, folder: &str, reach: Reach) -> Vec<String> {
        let mut names = self
            .or_warn(folder, self.names_in(folder, reach))
            .unwrap_or_default();
        names.retain(|name| !name.starts_with('.'));
        names.sort_unstable();
        names
            .iter()
            .map(|name| self.paths.join(folder, name))
            .collect()
    }

    fn names_in(&self, folder: &str, reach: Reach) -> Result<Vec<String>, Fault> {
        let Located {
            real,
            entry: Entry::Folder,
        } = self.locate_within(folder, reach)?
        else {
            return Err(Fault::Absent);
        };
        let names = self.world.read_folder(&real);
        // A part of a folder would depend on the system's order, so none of it is used.
        let names = names.and_then(|names| {
            if names.len() > MAX_FOLDER_ENTRIES {
                Err(Refusal::TooLarge)
            } else {
                Ok(names)
            }
        });
        names
            .inspect_err(|&refusal| self.note(|recording| recording.refusal(&real, refusal)))
            .map_err(|refusal| match refusal {
                Refusal::TooLarge => Fault::Refused(format!(
                    "has more than {MAX_FOLDER_ENTRIES} entries, so it was skipped"
                )),
                _ => self.fault(refusal),
            })
    }

    /// A text file's real path and its first `limit` bytes, and whether there are more. With no `limit`, all of it.
    /// The caller notes the excerpt that it uses.
    pub fn peek_text(&self, path: &str, reach: Reach, limit: Option<usize>) -> Result<Text, Fault> {
        let Located { real, entry } = self.locate_within(path, reach)?;
        if !matches!(entry, Entry::File | Entry::Executable) {
            return Err(Fault::Broken("is not a regular file".into()));
        }
        if secrets::is_credential_file(path) || real != path && secrets::is_credential_file(&real) {
            return Err(Fault::Refused(
                "may hold credentials, so it is never read".into(),
            ));
        }
        let most = limit.unwrap_or(MAX_FILE_BYTES);
        let bytes = self.world.read(path, &real, most + 1);
        let bytes = bytes.and_then(|bytes| {
            if bytes.len() > MAX_FILE_BYTES {
                Err(Refusal::TooLarge)
            } else {
                Ok(bytes)
            }
        });
        let bytes = bytes.map_err(|refusal| {
            self.note(|recording| recording.refusal(&real, refusal));
            self.fault(refusal)
        })?;
        let Some(text) = text::decode(&bytes) else {
            self.note(|recording| recording.excerpt(&real, "\0".into()));
            return Err(Fault::Broken("is not text; save it as UTF-8".into()));
        };
        Ok(Text {
            real,
            text,
            is_cut: bytes.len() > most,
        })
    }

    /// A JSON file's real path and whole document. The caller notes the part that it uses.
    pub fn peek_json(&self, path: &str, reach: Reach) -> Result<(String, Value), Fault> {
        let Text { real, text, .. } = self.peek_text(path, reach, None)?;
        match json::parse(&text) {
            Ok(document) => {
                self.note(|recording| recording.json(&real, json::prune(document.clone(), &[])));
                Ok((real, document))
            }
            Err(cause) => {
                self.note(|recording| recording.excerpt(&real, json::blank_broken(&text)));
                Err(Fault::Broken(cause))
            }
        }
    }

    /// The parts of a JSON object that `pointers` reach.
    pub fn read_json(&self, path: &str, reach: Reach, pointers: &[&str]) -> Result<Value, Fault> {
        let (real, document) = self.peek_json(path, reach)?;
        if !document.is_object() {
            return Err(Fault::Broken("is not a JSON object".into()));
        }
        let kept = json::prune(document, pointers);
        self.note(|recording| recording.json(&real, kept.clone()));
        Ok(kept)
    }
}

pub struct Text {
    pub real: String,
    pub text: String,
    pub is_cut: bool,
}
