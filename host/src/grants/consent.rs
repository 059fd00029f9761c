//! The grants that depend on what the caller asked for.

use std::path::{Path, PathBuf};

use super::pattern::path_matches;
use super::{BATCH_FILES, MAX_RECORD_BYTES, PROBE_ARGUMENTS, RECORD_FILES, is_credential};

const MARKER_NAME_BYTES: usize = 128;

/// What one call's arguments allow.
#[derive(Clone, Default)]
pub struct Consent {
    /// The files that the caller named.
    pub inputs: Vec<String>,
    /// Whether an input must be a regular file, as when standard input carries a protocol.
    pub refuses_streams: bool,
    pub probe: bool,
    pub run: bool,
    pub records: Records,
    pub markers: bool,
    /// The arguments of `pack`, one of which is the skill's folder.
    pub skill_folders: Vec<String>,
}

/// Which session record a call may read.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Records {
    Withheld,
    /// One in a place where a client keeps them.
    #[default]
    InUsualPlace,
    /// One in any place, because a hook's input names it.
    Anywhere,
    /// The one that it has begun to read.
    Only(PathBuf),
}

impl Records {
    pub fn new<'a>(denied: impl IntoIterator<Item = &'a str>, has_hook_input: bool) -> Self {
        if denied.into_iter().any(|it| it == "record" || it == "fs") {
            Self::Withheld
        } else if has_hook_input {
            Self::Anywhere
        } else {
            Self::InUsualPlace
        }
    }

    /// Whether `path`, which leads to `real`, may be read from `offset`. After a yes, no other file may.
    pub fn admit(&mut self, path: &Path, real: &Path, offset: u64) -> bool {
        let is_in_reach = match self {
            Self::Withheld => false,
            Self::InUsualPlace => path_matches(RECORD_FILES, path),
            Self::Anywhere => true,
            Self::Only(opened) => opened == real,
        };
        let is_admitted = is_in_reach
            && offset <= MAX_RECORD_BYTES
            && path_matches(&[&["*.jsonl"]], real)
            && !is_credential(path, real);
        if is_admitted {
            *self = Self::Only(real.into());
        }
        is_admitted
    }
}

impl Consent {
    pub fn of_command_line(args: &[String]) -> Self {
        let has = |flag: &str| args.iter().any(|arg| arg == flag);
        let is_hook = may_be_command("hook", args);
        let is_pack = may_be_command("pack", args);

        let mut inputs = args.to_vec();
        let values = args.iter().filter_map(|arg| arg.split_once('='));
        inputs.extend(values.map(|(_, value)| value.into()));
        inputs.extend(has("hook").then(|| "-".into()));

        let denied = values_of("--deny", args);
        let has_context = values_of("--context", args).next().is_some();
        Self {
            inputs,
            refuses_streams: false,
            probe: has("--probe"),
            run: has("--allow-run"),
            records: Records::new(denied, is_hook || has_context),
            markers: is_hook,
            skill_folders: if is_pack { args.to_vec() } else { Vec::new() },
        }
    }

    pub fn names(&self, path: &str) -> bool {
        self.inputs.iter().any(|input| input == path)
    }

    /// None of the arguments allowed calls a model.
    pub fn may_probe(&self, args: &[String]) -> bool {
        self.probe && PROBE_ARGUMENTS.iter().any(|allowed| *allowed == args)
    }

    /// The system would search for a relative name, and hand a batch file to a shell.
    pub fn may_run(&self, program: &Path) -> bool {
        self.run && program.is_absolute() && !path_matches(BATCH_FILES, program)
    }

    pub fn may_mark(&self, name: &str) -> bool {
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'-' || byte == b'_';
        self.markers && (1..=MARKER_NAME_BYTES).contains(&name.len()) && name.bytes().all(is_plain)
    }

    pub fn may_pack(&self) -> bool {
        !self.skill_folders.is_empty()
    }

    pub fn may_write(&self, path: &str) -> bool {
        let folder = match path.rsplit_once('/') {
            Some((parent, "SKILL.md")) => Some(parent),
            Some((_, "" | "." | "..")) | None => None,
            Some((_, name)) if name.contains(['\\', ':']) => None,
            Some((parent, _)) => parent.strip_suffix("/scripts"),
        };
        let is_given = |folder: &str| self.skill_folders.iter().any(|given| given == folder);
        folder.is_some_and(|folder| !folder.is_empty() && is_given(folder))
    }
}

/// Whether `name` comes after nothing but flags and what may be their values.
pub fn may_be_command(name: &str, args: &[String]) -> bool {
    let mut follows_flag = false;
    for arg in args {
        let is_flag = arg.starts_with('-');
        if arg == name || !(is_flag || follows_flag) {
            return arg == name;
        }
        follows_flag = is_flag && !arg.contains('=');
    }
    false
}

fn values_of<'a>(flag: &'a str, args: &'a [String]) -> impl Iterator<Item = &'a str> {
    args.iter()
        .enumerate()
        .filter_map(move |(index, arg)| match arg.strip_prefix(flag)? {
            "" => args.get(index + 1).map(String::as_str),
            rest => rest.strip_prefix('='),
        })
}
