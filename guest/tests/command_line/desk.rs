//! A host that keeps everything in memory.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use hostsense_guest::cli::{self, Outcome};
use hostsense_guest::host::{Entry, Host, OwnProgram, Refusal, Variable, World};
use serde_json::Value;

const FOLDER: &str = "/work";

/// A profile that is blocked until `TASKS_URL` is set.
pub const TASKS: &str = r#"name = "tasks"
[[check]]
id = "url"
name = "The address is set"
require = { env = "TASKS_URL" }
fix = "Set TASKS_URL."
"#;

#[derive(Default)]
pub struct Desk {
    variables: BTreeMap<String, String>,
    /// By their paths from the working directory. `-` is standard input.
    files: RefCell<BTreeMap<String, Vec<u8>>>,
    pub markers: RefCell<BTreeSet<String>>,
}

impl Desk {
    pub fn with(variables: &[(&str, &str)]) -> Self {
        let owned = |(name, value): &(&str, &str)| (name.to_string(), value.to_string());
        let desk = Self {
            variables: variables.iter().map(owned).collect(),
            ..Self::default()
        };
        desk.put("tasks.toml", TASKS);
        desk
    }

    pub fn put(&self, path: &str, content: impl AsRef<[u8]>) {
        self.files
            .borrow_mut()
            .insert(path.into(), content.as_ref().into());
    }

    pub fn text(&self, path: &str) -> String {
        String::from_utf8(self.files.borrow()[path].clone()).unwrap()
    }

    pub fn files(&self) -> BTreeMap<String, Vec<u8>> {
        self.files.borrow().clone()
    }

    pub fn run(&self, args: &[&str]) -> Outcome {
        let args: Vec<String> = args.iter().map(|arg| arg.to_string()).collect();
        cli::run(self, &args, false)
    }

    /// What `hostsense hook ARGS` prints for this input. Null when it is silent.
    pub fn hook(&self, args: &[&str], input: &Value) -> Value {
        self.put("-", input.to_string());
        let outcome = self.run(&[&["hook"], args].concat());
        assert_eq!((outcome.code, outcome.stderr.as_str()), (0, ""));
        serde_json::from_str(&outcome.stdout).unwrap_or_default()
    }
}

impl World for Desk {
    fn vars(&self, names: &[&str]) -> Vec<Variable> {
        let value = |name: &&str| self.variables.get(*name).cloned();
        names
            .iter()
            .map(|name| value(name).map_or(Variable::Unset, Variable::Text))
            .collect()
    }

    fn is_set(&self, name: &str) -> Option<bool> {
        Some(self.variables.contains_key(name))
    }

    fn cwd(&self) -> Option<String> {
        Some(FOLDER.into())
    }

    fn stat(&self, path: &str) -> Result<Option<Entry>, Refusal> {
        let relative = path
            .strip_prefix(FOLDER)
            .unwrap_or(path)
            .trim_start_matches('/');
        Ok(self
            .files
            .borrow()
            .contains_key(relative)
            .then_some(Entry::File))
    }
}

impl Host for Desk {
    fn read_input(&self, path: &str, _limit: usize) -> Result<Vec<u8>, String> {
        self.files
            .borrow()
            .get(path)
            .cloned()
            .ok_or("no such file".into())
    }

    fn write_file(&self, path: &str, bytes: &[u8], _executable: bool) -> Result<(), String> {
        self.put(path, bytes);
        Ok(())
    }

    fn own_program(&self) -> Option<OwnProgram> {
        Some(OwnProgram {
            name: "hostsense.mjs".into(),
            bytes: b"// The program.".into(),
        })
    }

    fn mark(&self, name: &str) -> Option<bool> {
        assert!(name.len() <= 128 && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-'));
        Some(self.markers.borrow_mut().insert(name.into()))
    }

    fn is_marked(&self, name: &str) -> Option<bool> {
        Some(self.markers.borrow().contains(name))
    }
}
