//! What the server keeps between the calls of its one client. It keeps no report, since the machine changes.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::arguments::Arguments;
use crate::model::{Context, Result};
use crate::parse::json;

/// Choices by the id of their question.
pub type Answers = BTreeMap<String, String>;

#[derive(Default, Serialize, Deserialize)]
pub struct Memory {
    told: Told,
    /// The user's answers by profile, so that a settled question is not put again.
    pub answers: BTreeMap<String, Answers>,
}

/// What only the client and its model know.
#[derive(Default, PartialEq, Serialize, Deserialize)]
struct Told {
    client: Option<Value>,
    tools: Option<Vec<String>>,
    skills: Option<Vec<String>>,
    prompt: Option<String>,
}

impl Memory {
    /// The first call has an empty string.
    pub fn restore(text: &str) -> Self {
        serde_json::from_str(text).unwrap_or_default()
    }

    /// Takes in what a call brings, and forgets the answers if any of it is new. What it leaves out keeps its value.
    pub fn learn(&mut self, client: &str, arguments: &Arguments) -> Result<()> {
        let told = Told {
            client: json::parse(client).ok(),
            tools: arguments.optional("tools")?.or(self.told.tools.clone()),
            skills: arguments.optional("skills")?.or(self.told.skills.clone()),
            prompt: arguments.optional("prompt")?.or(self.told.prompt.clone()),
        };
        if arguments.optional("refresh")? == Some(true) || told != self.told {
            self.answers.clear();
        }
        self.told = told;
        Ok(())
    }

    pub fn context(&self) -> Context {
        Context {
            tools: self.told.tools.clone(),
            skills: self.told.skills.clone(),
            prompt: self.told.prompt.clone(),
            mcp_client: self.told.client.clone(),
            ..Context::default()
        }
    }
}
