//! The component's imports as plain traits. The WIT package documents each method.
//!
//! Every default withholds, so an empty `impl` is a host that shows nothing.

#![allow(unused_variables)]

#[derive(Clone, Debug, PartialEq)]
pub enum Variable {
    Unset,
    Text(String),
    Denied,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Refusal {
    Denied,
    NotGranted,
    Unreadable,
    /// Past a size limit. A live host shows this by giving one more than the limit; a snapshot says it outright.
    TooLarge,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Entry {
    File,
    Executable,
    Folder,
    Link(String),
    Special,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Process {
    pub name: String,
    pub argv: Vec<String>,
    pub cwd: Option<String>,
}

pub enum Reply {
    Line(String),
    Closed,
    Interrupted,
}

pub struct Probed {
    pub code: Option<i32>,
    pub output: String,
}

/// The running command, as one file that works wherever it is copied.
pub struct OwnProgram {
    pub name: String,
    pub bytes: Vec<u8>,
}

/// The facts: `env`, `fs`, `tools` and `session`. A snapshot can stand in for them.
pub trait World {
    fn os(&self) -> String {
        "linux".into()
    }

    fn vars(&self, names: &[&str]) -> Vec<Variable> {
        vec![Variable::Denied; names.len()]
    }

    fn is_set(&self, name: &str) -> Option<bool> {
        None
    }

    fn cwd(&self) -> Option<String> {
        None
    }

    fn confine(&self, roots: &[String]) {}

    fn stat(&self, path: &str) -> Result<Option<Entry>, Refusal> {
        Err(Refusal::Denied)
    }

    fn read_folder(&self, path: &str) -> Result<Vec<String>, Refusal> {
        Err(Refusal::Denied)
    }

    /// `real` is `path` with its links followed.
    fn read(&self, path: &str, real: &str, limit: usize) -> Result<Vec<u8>, Refusal> {
        Err(Refusal::Denied)
    }

    /// Like [`Self::read`], for a file that holds credentials beside the names that are wanted.
    fn read_keys(&self, path: &str, real: &str, limit: usize) -> Result<Vec<u8>, Refusal> {
        Err(Refusal::NotGranted)
    }

    /// The first bytes of a program.
    fn read_program(&self, path: &str, real: &str, limit: usize) -> Result<Vec<u8>, Refusal> {
        Err(Refusal::NotGranted)
    }

    /// One chunk of a session record. Only an empty one is the end.
    fn read_record(&self, path: &str, offset: u64, limit: usize) -> Result<Vec<u8>, Refusal> {
        Err(Refusal::NotGranted)
    }

    /// False, at once, when there is no time left to wait.
    fn pause(&self, millis: u32) -> bool {
        false
    }

    /// Runs a profile's command. `argv` starts with an absolute path.
    fn run(&self, argv: &[String], cwd: &str) -> Result<Probed, String> {
        Err("not granted".into())
    }

    fn tools(&self) -> Option<Vec<String>> {
        None
    }

    fn skills(&self) -> Option<Vec<String>> {
        None
    }

    fn ancestors(&self) -> Option<Vec<Process>> {
        None
    }

    /// Whether [`Self::ancestors`] must start a program.
    fn ancestors_are_slow(&self) -> bool {
        false
    }

    fn terminal(&self) -> Option<bool> {
        None
    }

    fn prompt(&self) -> Option<String> {
        None
    }

    /// `{name, version, capabilities}`.
    fn mcp_client(&self) -> Option<serde_json::Value> {
        None
    }

    fn hook_input(&self) -> Option<serde_json::Value> {
        None
    }
}

/// The facts and `caller`.
pub trait Host: World {
    fn read_input(&self, path: &str, limit: usize) -> Result<Vec<u8>, String> {
        Err("not granted".into())
    }

    fn read_line(&self, text: &str) -> Reply {
        Reply::Closed
    }

    /// True for the one hook that made the marker. `None` when the host keeps no markers.
    fn mark(&self, name: &str) -> Option<bool> {
        None
    }

    fn is_marked(&self, name: &str) -> Option<bool> {
        None
    }

    fn own_program(&self) -> Option<OwnProgram> {
        None
    }

    fn write_file(&self, path: &str, bytes: &[u8], executable: bool) -> Result<(), String> {
        Err("not granted".into())
    }

    fn probe(&self, program: &str, args: &[&str]) -> Result<Probed, String> {
        Err("not granted".into())
    }
}
