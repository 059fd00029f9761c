//! A whole world as JSON.

use std::collections::BTreeMap;

use serde_json::Value;

use super::Paths;
use crate::model::{Context, Error, ErrorKind, Result};
use crate::parse::json;
use crate::text;
use crate::world::host::{Entry, Process, Refusal, Variable, World};

const KEYS: [&str; 11] = [
    "schema",
    "os",
    "cwd",
    "env",
    "files",
    "links",
    "folders",
    "kinds",
    "denied",
    "ancestors",
    "terminal",
];
const CONTEXT_KEYS: [&str; 5] = ["tools", "skills", "prompt", "mcp_client", "hook_input"];

pub struct Snapshot {
    os: String,
    paths: Paths,
    cwd: Option<String>,
    env: Vec<(String, String)>,
    /// By [`Paths::key`]. Folders follow from the paths below them.
    nodes: BTreeMap<String, Node>,
    ancestors: Option<Vec<Process>>,
    terminal: Option<bool>,
    context: Context,
    pub denied: Vec<String>,
    /// Keys that this release does not know.
    pub ignored: Vec<String>,
}

struct Node {
    path: String,
    entry: std::result::Result<Entry, Refusal>,
    contents: std::result::Result<String, Refusal>,
}

type Parsed<T> = std::result::Result<T, String>;

impl Snapshot {
    /// `name` stands for the text in errors.
    pub fn parse(name: &str, text: &str) -> Result<Self> {
        json::parse(text)
            .and_then(Self::from_json)
            .map_err(|cause| {
                let (cause, hint) = cause
                    .split_once("; ")
                    .unwrap_or((&cause, "`hostsense record detect` prints a valid one"));
                Error::new(ErrorKind::Snapshot, &format!("{name} {cause}"), hint)
            })
    }

    fn from_json(mut document: Value) -> Parsed<Self> {
        let context = Context::take_from(&mut document)?;
        let known = [&KEYS[..], &CONTEXT_KEYS].concat();
        let keys = document
            .as_object()
            .into_iter()
            .flatten()
            .map(|(key, _)| key);
        let ignored: Vec<String> = keys
            .filter(|key| !KEYS.contains(&key.as_str()))
            .cloned()
            .collect();
        if let Some(key) = ignored
            .iter()
            .find(|key| text::closest(key, &known).is_some())
        {
            return Err(format!(
                "has an unknown key `{key}`; {}",
                text::suggest(key, &known)
            ));
        }
        if optional(&document, "schema", "a number", Value::as_u64)?
            .is_some_and(|schema| schema != 1)
        {
            return Err(format!(
                "has schema {}, and this release reads schema 1; update hostsense",
                document["schema"]
            ));
        }
        let os = optional(&document, "os", "text", Value::as_str)?.unwrap_or("linux");
        let mut snapshot = Self {
            os: os.into(),
            paths: Paths {
                windows: os == "windows",
            },
            cwd: optional(&document, "cwd", "a path", Value::as_str)?.map(String::from),
            env: Vec::new(),
            nodes: BTreeMap::new(),
            ancestors: optional(
                &document,
                "ancestors",
                "a list of {name, argv, cwd}",
                processes,
            )?,
            terminal: optional(&document, "terminal", "true or false", Value::as_bool)?,
            context,
            denied: optional(&document, "denied", "a list of capabilities", strings)?
                .unwrap_or_default(),
            ignored,
        };
        for (name, value) in texts(&mut document, "env")? {
            snapshot.env.extend(value.map(|value| (name, value)));
        }
        snapshot.take_paths(&mut document)?;
        Ok(snapshot)
    }

    fn take_paths(&mut self, document: &mut Value) -> Parsed<()> {
        for (path, text) in texts(document, "files")? {
            let node = self.node(&path)?;
            (node.entry, node.contents) = (Ok(Entry::Executable), text.ok_or(Refusal::Unreadable));
        }
        for (path, target) in texts(document, "links")? {
            self.node(&path)?.entry = target.map(Entry::Link).ok_or(Refusal::Unreadable);
        }
        for path in optional(document, "folders", "a list of paths", strings)?.unwrap_or_default() {
            self.node(&path)?;
        }
        for (path, kind) in texts(document, "kinds")? {
            let node = self.node(&path)?;
            match kind.as_deref() {
                Some("special") => node.entry = Ok(Entry::Special),
                Some("not-executable") => node.entry = Ok(Entry::File),
                Some("hidden") => node.entry = Err(Refusal::Unreadable),
                Some("too-large") => node.contents = Err(Refusal::TooLarge),
                Some("not-granted") => node.contents = Err(Refusal::NotGranted),
                _ => node.contents = Err(Refusal::Unreadable),
            }
        }
        Ok(())
    }

    /// A path's node, which starts as a folder.
    fn node(&mut self, path: &str) -> Parsed<&mut Node> {
        let wrong = || {
            format!(
                "has the path `{path}`, which is not absolute on {}; write it in full, or set `os`",
                self.os
            )
        };
        let path = self.paths.absolute(path).ok_or_else(wrong)?;
        let key = self.paths.key(&path);
        Ok(self.nodes.entry(key).or_insert(Node {
            path,
            entry: Ok(Entry::Folder),
            contents: Ok(String::new()),
        }))
    }

    fn below(&self, folder: &str) -> impl Iterator<Item = &Node> {
        let mut prefix = self
            .paths
            .key(folder.trim_end_matches(self.paths.separator()));
        prefix.push(self.paths.separator());
        self.nodes
            .range(prefix.clone()..)
            .take_while(move |(key, _)| key.starts_with(&prefix))
            .map(|(_, node)| node)
    }

    fn value(&self, name: &str) -> Option<&String> {
        let is_named =
            |known: &str| known == name || self.paths.windows && known.eq_ignore_ascii_case(name);
        self.env
            .iter()
            .find(|(known, _)| known.len() == name.len() && is_named(known))
            .map(|(_, value)| value)
    }
}

fn optional<'a, T>(
    document: &'a Value,
    key: &str,
    kind: &str,
    read: fn(&'a Value) -> Option<T>,
) -> Parsed<Option<T>> {
    match &document[key] {
        Value::Null => Ok(None),
        value => read(value)
            .map(Some)
            .ok_or_else(|| format!("has a `{key}` that is not {kind}")),
    }
}

/// An object whose values are text or `null`.
fn texts(document: &mut Value, key: &str) -> Parsed<Vec<(String, Option<String>)>> {
    let pair = |(name, value)| match value {
        Value::String(text) => Ok((name, Some(text))),
        Value::Null => Ok((name, None)),
        _ => Err(format!(
            "has a value for `{name}` in `{key}` that is not text; put it in quotes"
        )),
    };
    match document.get_mut(key).map(Value::take) {
        None | Some(Value::Null) => Ok(Vec::new()),
        Some(Value::Object(object)) => object.into_iter().map(pair).collect(),
        Some(_) => Err(format!("has a `{key}` that is not an object")),
    }
}

fn strings(value: &Value) -> Option<Vec<String>> {
    value
        .as_array()?
        .iter()
        .map(|item| item.as_str().map(String::from))
        .collect()
}

fn processes(value: &Value) -> Option<Vec<Process>> {
    let process = |item: &Value| {
        let argv = if item["argv"].is_null() {
            Vec::new()
        } else {
            strings(&item["argv"])?
        };
        Some(Process {
            name: item["name"].as_str()?.into(),
            argv,
            cwd: item["cwd"].as_str().map(String::from),
        })
    };
    value.as_array()?.iter().map(process).collect()
}

impl World for Snapshot {
    fn os(&self) -> String {
        self.os.clone()
    }

    fn vars(&self, names: &[&str]) -> Vec<Variable> {
        names
            .iter()
            .map(|name| {
                self.value(name)
                    .cloned()
                    .map_or(Variable::Unset, Variable::Text)
            })
            .collect()
    }

    fn is_set(&self, name: &str) -> Option<bool> {
        Some(self.value(name).is_some_and(|value| !value.is_empty()))
    }

    fn cwd(&self) -> Option<String> {
        self.cwd.clone()
    }

    fn stat(&self, path: &str) -> std::result::Result<Option<Entry>, Refusal> {
        match self.nodes.get(&self.paths.key(path)) {
            Some(node) => node.entry.clone().map(Some),
            None => Ok(self.below(path).next().map(|_| Entry::Folder)),
        }
    }

    fn read_folder(&self, path: &str) -> std::result::Result<Vec<String>, Refusal> {
        if let Some(Node {
            contents: Err(refusal),
            ..
        }) = self.nodes.get(&self.paths.key(path))
        {
            return Err(*refusal);
        }
        let depth = self.paths.components(path).count();
        let mut names: Vec<String> = self
            .below(path)
            .filter_map(|node| self.paths.components(&node.path).nth(depth))
            .map(String::from)
            .collect();
        names.sort_unstable();
        names.dedup();
        Ok(names)
    }

    fn read(&self, _: &str, real: &str, limit: usize) -> std::result::Result<Vec<u8>, Refusal> {
        let node = self
            .nodes
            .get(&self.paths.key(real))
            .ok_or(Refusal::Unreadable)?;
        let bytes = node
            .contents
            .as_ref()
            .map_err(|refusal| *refusal)?
            .as_bytes();
        Ok(bytes[..limit.min(bytes.len())].into())
    }

    fn tools(&self) -> Option<Vec<String>> {
        self.context.tools.clone()
    }

    fn skills(&self) -> Option<Vec<String>> {
        self.context.skills.clone()
    }

    fn ancestors(&self) -> Option<Vec<Process>> {
        self.ancestors.clone()
    }

    fn terminal(&self) -> Option<bool> {
        self.terminal
    }

    fn prompt(&self) -> Option<String> {
        self.context.prompt.clone()
    }

    fn mcp_client(&self) -> Option<Value> {
        self.context.mcp_client.clone()
    }

    fn hook_input(&self) -> Option<Value> {
        self.context.hook_input.clone()
    }
}
