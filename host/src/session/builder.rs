use std::sync::{Arc, Mutex};

use serde_json::{Map, Value};

use super::Session;
use crate::bindings::api;
use crate::grants::{Consent, Records};
use crate::sandbox::Sandbox;
use crate::{Capabilities, Live, grants};

/// A capability that a session can withhold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Capability {
    /// Environment variables.
    Env,
    /// Files.
    Fs,
    /// Ancestor processes.
    Process,
    /// The client's session record, from which the model's tools and skills are learnt.
    Record,
}

/// What a session does with a question.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Prompting {
    /// Shows a menu when a person is at the terminal, and otherwise returns the question.
    #[default]
    Auto,
    /// Never shows a menu: returns the question.
    Return,
    /// Acts as if nobody were there: takes the default choice if there is one.
    Off,
    /// Shows a menu on the controlling terminal, even under an agent.
    Terminal,
}

/// Sets up a [`Session`].
#[derive(Clone)]
#[must_use]
pub struct Builder {
    sandbox: Sandbox,
    request: api::Request,
    context: Map<String, Value>,
    allows_run: bool,
}

impl Builder {
    pub(super) fn new() -> Self {
        let request = api::Request {
            snapshot: None,
            context: None,
            deny: vec![],
            answers: vec![],
            prompting: None,
            explain: false,
            attributes: vec![],
        };
        Self {
            sandbox: Sandbox::new(Arc::new(Live)),
            request,
            context: Map::new(),
            allows_run: false,
        }
    }

    /// Asks about this world in place of the live machine.
    pub fn capabilities(mut self, capabilities: impl Capabilities) -> Self {
        self.sandbox.capabilities = Arc::new(capabilities);
        self
    }

    /// Asks about the world in a snapshot, such as `hostsense record` prints, and reads nothing else.
    pub fn snapshot(mut self, json: impl Into<String>) -> Self {
        self.request.snapshot = Some(json.into());
        self
    }

    /// Asks about a built-in world, such as `cowork` or `windows`, in place of the live machine.
    pub fn as_world(mut self, name: impl Into<String>) -> Self {
        self.request.attributes.push(("as".into(), name.into()));
        self
    }

    /// Lets a profile's `run` probes start their commands. Without this they are unknown.
    pub fn allow_run(mut self) -> Self {
        self.allows_run = true;
        self
    }

    /// The names of the model's tools.
    pub fn tools(self, names: impl IntoIterator<Item: Into<String>>) -> Self {
        self.context(
            "tools",
            names.into_iter().map(Into::<String>::into).collect(),
        )
    }

    /// The names of the model's skills, which outrank what is on disk.
    pub fn skills(self, names: impl IntoIterator<Item: Into<String>>) -> Self {
        self.context(
            "skills",
            names.into_iter().map(Into::<String>::into).collect(),
        )
    }

    /// The model's system prompt.
    pub fn prompt(self, text: impl Into<String>) -> Self {
        self.context("prompt", Value::String(text.into()))
    }

    /// The MCP client that the caller serves: its `clientInfo` and its declared capabilities.
    pub fn mcp_client(self, name: &str, version: &str, capabilities: Value) -> Self {
        self.context(
            "mcp_client",
            serde_json::json!({"name": name, "version": version, "capabilities": capabilities}),
        )
    }

    /// The JSON object that the calling hook got on standard input.
    pub fn hook_input(self, input: Value) -> Self {
        self.context("hook_input", input)
    }

    fn context(mut self, key: &str, value: Value) -> Self {
        self.context.insert(key.into(), value);
        self
    }

    /// Withholds a capability. What depends on it becomes unknown.
    pub fn deny(mut self, capability: Capability) -> Self {
        self.request.deny.push(String::from(match capability {
            Capability::Env => "env",
            Capability::Fs => "fs",
            Capability::Process => "process",
            Capability::Record => "record",
        }));
        self
    }

    /// Turns prompting off, or forces the terminal.
    pub fn prompting(mut self, prompting: Prompting) -> Self {
        self.request.prompting = Some(String::from(match prompting {
            Prompting::Auto => "auto",
            Prompting::Return => "return",
            Prompting::Off => "off",
            Prompting::Terminal => "terminal",
        }));
        self
    }

    /// Gives the reasons that are otherwise kept quiet, such as why a result was not accepted.
    pub fn explain(mut self) -> Self {
        self.request.explain = true;
        self
    }

    /// Sets the fuel of each call: about one unit for each WebAssembly instruction.
    pub fn fuel(mut self, fuel: u64) -> Self {
        self.sandbox.fuel = fuel;
        self
    }

    /// Lowers the memory of each call.
    pub fn memory_bytes(mut self, bytes: u64) -> Self {
        self.sandbox.memory_bytes = bytes.min(grants::MAX_MEMORY_BYTES);
        self
    }

    /// Makes the session. Nothing is read until its first call.
    pub fn build(mut self) -> Session {
        let denied = self.request.deny.iter().map(String::as_str);
        let consent = Consent {
            run: self.allows_run,
            records: Records::new(denied, self.context.contains_key("hook_input")),
            ..Consent::default()
        };
        if self.allows_run {
            self.request
                .attributes
                .push(("allow-run".into(), "true".into()));
        }
        self.request.context =
            (!self.context.is_empty()).then(|| Value::Object(self.context).to_string());
        Session {
            sandbox: self.sandbox,
            request: self.request,
            consent,
            remembered: Mutex::default(),
        }
    }
}
