//! The component's imports: a [`Capabilities`] behind the grants.

mod extended;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use wasmtime::StoreLimits;

use crate::bindings::{caller, env, fs, reports, session, tools};
use crate::caller::input::{self, is_stream};
use crate::caller::{cause, program};
use crate::grants::Consent;
use crate::{Capabilities, Entry, Refusal, grants};

const NOT_GRANTED: &str = "not granted";

/// The host's side of one call.
pub struct Imports {
    world: Arc<dyn Capabilities>,
    consent: Consent,
    roots: Option<Vec<PathBuf>>,
    pause_left_ms: u64,
    pub limits: StoreLimits,
}

impl Imports {
    pub fn new(world: Arc<dyn Capabilities>, consent: Consent, limits: StoreLimits) -> Self {
        Self {
            world,
            consent,
            roots: None,
            pause_left_ms: grants::MAX_PAUSE_MS,
            limits,
        }
    }

    /// The first `limit` bytes of a file, if `is_granted` says so of the path and its real path.
    fn read_if(
        &self,
        path: &str,
        limit: u64,
        is_granted: impl FnOnce(&Path, &Path) -> bool,
    ) -> Result<Vec<u8>, fs::Refusal> {
        let path = Path::new(path);
        let real = self.world.real_path(path)?;
        if !is_granted(path, &real) {
            return Err(fs::Refusal::NotGranted);
        }
        Ok(self.world.read(&real, limit as usize)?)
    }
}

fn text(path: PathBuf) -> String {
    path.to_string_lossy().into_owned()
}

impl From<Refusal> for fs::Refusal {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::Denied => Self::Denied,
            Refusal::Unreadable => Self::Unreadable,
        }
    }
}

impl env::Host for Imports {
    fn get(&mut self, names: Vec<String>) -> Vec<env::Value> {
        let value = |name: &String| match self.world.var(name) {
            Ok(None) => env::Value::Unset,
            Ok(Some(value)) if !grants::is_secret(name) => env::Value::Text(value),
            _ => env::Value::Denied,
        };
        names.iter().map(value).collect()
    }

    fn is_set(&mut self, name: String) -> Option<bool> {
        Some(
            self.world
                .var(&name)
                .ok()?
                .is_some_and(|value| !value.is_empty()),
        )
    }
}

impl fs::Host for Imports {
    fn cwd(&mut self) -> Option<String> {
        self.world.cwd().map(text)
    }

    fn confine(&mut self, roots: Vec<String>) {
        let real = |root: &String| self.world.real_path(Path::new(root)).ok();
        self.roots
            .get_or_insert_with(|| roots.iter().filter_map(real).collect());
    }

    fn stat(&mut self, path: String) -> Result<Option<fs::Entry>, fs::Refusal> {
        Ok(self
            .world
            .entry(Path::new(&path))?
            .map(|entry| match entry {
                Entry::File => fs::Entry::File,
                Entry::Executable => fs::Entry::Executable,
                Entry::Folder => fs::Entry::Folder,
                Entry::Link(target) => fs::Entry::Link(text(target)),
                Entry::Special => fs::Entry::Special,
            }))
    }

    fn read_folder(&mut self, path: String) -> Result<Vec<String>, fs::Refusal> {
        Ok(self
            .world
            .read_folder(Path::new(&path), grants::MAX_FOLDER_ENTRIES as usize + 1)?)
    }

    fn read(&mut self, path: String, limit: u32) -> Result<Vec<u8>, fs::Refusal> {
        let roots = self.roots.as_deref().unwrap_or_default();
        let limit = (grants::MAX_FILE_BYTES + 1).min(limit.into());
        self.read_if(&path, limit, |path, real| {
            grants::may_read(path, real, roots)
        })
    }
}

impl tools::Host for Imports {
    fn tool_names(&mut self) -> Option<Vec<String>> {
        self.world.tools()
    }

    fn skill_names(&mut self) -> Option<Vec<String>> {
        self.world.skills()
    }
}

impl session::Host for Imports {
    fn os(&mut self) -> String {
        self.world.os().into()
    }

    fn ancestors(&mut self) -> Option<Vec<session::Process>> {
        let ancestors = self
            .world
            .ancestors()?
            .into_iter()
            .take(grants::MAX_ANCESTORS as usize);
        Some(
            ancestors
                .map(|it| session::Process {
                    name: it.name,
                    argv: it.argv,
                    cwd: it.cwd.map(text),
                })
                .collect(),
        )
    }

    fn terminal(&mut self) -> Option<bool> {
        self.world.terminal()
    }

    fn prompt(&mut self) -> Option<String> {
        self.world.prompt()
    }

    // This host passes the MCP client and the hook's input in the request's context.
    fn mcp_client(&mut self) -> Option<session::Client> {
        None
    }

    fn hook_input(&mut self) -> Option<String> {
        None
    }
}

impl caller::Host for Imports {
    fn read_input(&mut self, path: String, limit: u32) -> Result<Vec<u8>, String> {
        let is_replaceable = || self.consent.may_write(&path) && !is_stream(Path::new(&path));
        if !self.consent.names(&path) && !is_replaceable() {
            return Err(NOT_GRANTED.into());
        }
        if self.consent.refuses_streams && (path == "-" || is_stream(Path::new(&path))) {
            return Err("it is not a regular file".into());
        }
        input::read(&path, (grants::MAX_INPUT_BYTES + 1).min(limit.into())).map_err(cause)
    }

    fn read_line(&mut self, text: String) -> caller::Reply {
        crate::caller::terminal::read_line(&text).unwrap_or(caller::Reply::Closed)
    }

    fn probe(&mut self, program: String, args: Vec<String>) -> Result<caller::Probed, String> {
        if !self.consent.may_probe(&args) {
            return Err(NOT_GRANTED.into());
        }
        let (millis, bytes) = (grants::MAX_PROBE_MS, grants::MAX_PROBE_OUTPUT_BYTES);
        program::run(Command::new(program).args(args), millis, bytes).map_err(cause)
    }
}

impl reports::Host for Imports {}

#[cfg(test)]
mod tests;
