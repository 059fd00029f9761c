//! Probes: questions about the session, each with one subject and at most one test of it.
//!
//! These types are the grammar. Their doc comments are what an editor shows, by way of the schema.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer};

use super::path::{FilePath, Readable};
use super::reader::At;
use super::words::{self, EnvironmentId, Identifier, Pointer, Text, list, one, some};
use crate::data::Agent;
use crate::parse::version::Range;

/// The keys that go with a subject, and mean nothing without it.
pub const COMPANION_KEYS: [&str; 4] = ["pointer", "field", "then", "else"];

/// A question about the session, answered yes, no or unknown.
#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(untagged))]
pub enum Probe {
    /// A name from [probes].
    #[serde(rename = "$text")]
    Named(At<String>),
    #[serde(rename = "$other")]
    Inline(Box<InlineProbe>),
}

#[derive(Deserialize)]
pub struct InlineProbe {
    #[serde(rename = "$test")]
    pub test: At<Test>,
    #[serde(rename = "$subject")]
    pub subject: At<Subject>,
}

/// Where a value may be found: a subject that holds one, without a test.
#[derive(Deserialize)]
pub struct Place {
    #[serde(rename = "$subject")]
    pub subject: At<Subject>,
}

/// What a probe looks at. A list of names or pointers means any of them.
#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename = "probe", rename_all = "kebab-case")]
pub enum Subject {
    /// A variable. A secret one can only be tested for presence.
    Env(#[serde(deserialize_with = "some::<Identifier, _>")] Vec<String>),
    /// A setting from [settings].
    Setting(#[serde(deserialize_with = "some::<Text, _>")] Vec<String>),
    /// A JSON file. Without `pointer`: that it parses.
    Json {
        #[serde(deserialize_with = "some::<Readable, _>")]
        json: Vec<FilePath>,
        /// A JSON pointer, such as /models/main.
        #[serde(default, deserialize_with = "some::<Pointer, _>")]
        pointer: Vec<String>,
    },
    /// A Markdown file, with `field`.
    Markdown {
        #[serde(deserialize_with = "some::<Readable, _>")]
        markdown: Vec<FilePath>,
        /// The name before the colon.
        field: String,
    },
    /// A JSON pointer into the agent's settings. The value is compared, and never shown.
    AgentSetting(#[serde(deserialize_with = "some::<Pointer, _>")] Vec<String>),
    /// A `KEY: value` line in the prompt or the instruction files.
    Instruction(#[serde(deserialize_with = "some::<Text, _>")] Vec<String>),
    /// A tagged block of the prompt. With `pointer`: a value in the JSON there.
    PromptBlock {
        #[serde(rename = "prompt-block", deserialize_with = "some::<Identifier, _>")]
        tags: Vec<String>,
        #[serde(default, deserialize_with = "some::<Pointer, _>")]
        pointer: Vec<String>,
    },
    /// Every one of these holds.
    All(#[serde(deserialize_with = "probes")] Vec<Probe>),
    /// At least one of these holds.
    Any(#[serde(deserialize_with = "probes")] Vec<Probe>),
    /// This does not hold.
    Not(Probe),
    /// A condition that decides between `then` and `else`.
    If {
        #[serde(rename = "if")]
        condition: Probe,
        /// What must hold when the condition does.
        then: Probe,
        /// What must hold otherwise. Without it, nothing must.
        #[serde(rename = "else")]
        otherwise: Option<Probe>,
    },
    /// A file or folder.
    File(#[serde(deserialize_with = "one::<FilePath, _>")] FilePath),
    /// A tool's own name, under any client's prefix. * is the wildcard.
    Tool(#[serde(deserialize_with = "some::<Text, _>")] Vec<String>),
    /// An MCP server that has tools.
    Server(#[serde(deserialize_with = "some::<Text, _>")] Vec<String>),
    /// A loaded skill: `plugin:skill`, or `skill` from anywhere.
    Skill(String),
    /// A loaded plugin: `name`, or `name@marketplace`.
    Plugin(String),
    /// A program on PATH. It is never run.
    Program(#[serde(deserialize_with = "some::<Identifier, _>")] Vec<String>),
    /// Launching this agent would work.
    Spawn(#[serde(deserialize_with = "one::<Agent, _>")] &'static Agent),
    /// The caller is inside a session of this agent.
    Nested(#[serde(deserialize_with = "one::<Agent, _>")] &'static Agent),
    /// The environment.
    #[cfg_attr(feature = "schema", schemars(with = "Vec<EnvironmentId>"))]
    Environment(#[serde(deserialize_with = "list::<EnvironmentId, _>")] Vec<String>),
    /// The innermost agent's id. * is the wildcard.
    Agent(#[serde(deserialize_with = "some::<Text, _>")] Vec<String>),
}

fn probes<'de, D: Deserializer<'de>>(item: D) -> Result<Vec<Probe>, D::Error> {
    words::not_empty(Vec::deserialize(item)?, "add a probe to it").map_err(D::Error::custom)
}

/// What a probe asks of its subject.
#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename = "probe", rename_all = "kebab-case")]
pub enum Test {
    /// It is there, and not blank.
    #[serde(rename = "$other")]
    Present,
    /// The value is one of these, in any case.
    #[cfg_attr(feature = "schema", schemars(with = "words::Literal"))]
    Is(#[serde(deserialize_with = "words::spelled")] Vec<String>),
    /// The text holds this, in this case.
    Contains(String),
    /// The version is in this range, such as >=1.2, <2.
    Version(#[serde(deserialize_with = "one::<Range, _>")] Range),
}

impl Test {
    /// Its key in a probe.
    pub fn key(&self) -> Option<&'static str> {
        match self {
            Self::Present => None,
            Self::Is(_) => Some("is"),
            Self::Contains(_) => Some("contains"),
            Self::Version(_) => Some("version"),
        }
    }
}

impl Subject {
    /// The keys of the tests that it takes.
    pub(super) fn tests(&self) -> &'static [&'static str] {
        match self {
            Self::File(_) => &["contains"],
            Self::Skill(_) => &["contains", "version"],
            Self::Plugin(_) | Self::Program(_) => &["version"],
            _ if self.is_place() => &["is", "contains", "version"],
            _ => &[],
        }
    }

    /// The probes that it combines.
    pub fn parts(&self) -> Vec<&Probe> {
        match self {
            Self::All(probes) | Self::Any(probes) => probes.iter().collect(),
            Self::Not(probe) => vec![probe],
            Self::If {
                condition,
                then,
                otherwise,
            } => [condition, then].into_iter().chain(otherwise).collect(),
            _ => Vec::new(),
        }
    }
}
