//! What the server remembers between the calls of its one client.

use std::collections::{BTreeMap, HashMap};

use hostsense::{Builder, Session};
use rmcp::schemars::{self, JsonSchema};
use serde::Deserialize;
use serde_json::Value;

/// The client as it describes itself, in `initialize` or in each request.
#[derive(Clone, Default, PartialEq)]
pub struct Client {
    pub name: String,
    pub version: String,
    pub capabilities: Value,
}

/// What only the model knows. A field that a call leaves out keeps its last value.
#[derive(Clone, Default, PartialEq, Deserialize, JsonSchema)]
pub struct Context {
    /// The names of all your tools, deferred ones too. Kept for later calls.
    tools: Option<Vec<String>>,
    /// The names of all your skills, as plugin:skill or bare. Kept for later calls.
    skills: Option<Vec<String>>,
    /// The parts of your system prompt that describe the application or configure a plugin. Kept for later calls.
    prompt: Option<String>,
}

pub struct Connection {
    world: Builder,
    client: Client,
    context: Context,
    pub session: Session,
    /// The user's answers by profile, so that a settled question is not put again.
    pub answers: HashMap<String, Answers>,
}

/// Choices by the id of their question.
pub type Answers = BTreeMap<String, String>;

impl Connection {
    pub fn new(world: Builder) -> Self {
        let session = world.clone().build();
        Self {
            world,
            client: Client::default(),
            context: Context::default(),
            session,
            answers: HashMap::new(),
        }
    }

    /// Takes in what a call brings, and forgets every report and answer if any of it is new.
    pub fn learn(&mut self, client: Client, given: Context) {
        let context = Context {
            tools: given.tools.or_else(|| self.context.tools.clone()),
            skills: given.skills.or_else(|| self.context.skills.clone()),
            prompt: given.prompt.or_else(|| self.context.prompt.clone()),
        };
        if client != self.client || context != self.context {
            (self.client, self.context) = (client, context);
            self.refresh();
        }
    }

    /// Forgets every report and answer, and keeps the context.
    pub fn refresh(&mut self) {
        let Client {
            name,
            version,
            capabilities,
        } = &self.client;
        let mut builder = self
            .world
            .clone()
            .mcp_client(name, version, capabilities.clone());
        if let Some(tools) = &self.context.tools {
            builder = builder.tools(tools);
        }
        if let Some(skills) = &self.context.skills {
            builder = builder.skills(skills);
        }
        if let Some(prompt) = &self.context.prompt {
            builder = builder.prompt(prompt);
        }
        self.session = builder.build();
        self.answers.clear();
    }
}
