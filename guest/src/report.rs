//! The reports, as `--json` prints them. `wit/reports.wit` documents each field.

use serde::Serialize;
use serde_json::Value;

use crate::prelude::*;
use crate::text;

pub const SCHEMA: u32 = 1;

pub const EXIT_BLOCKED: u8 = 1;
pub const EXIT_WRONG_CALL: u8 = 2;
pub const EXIT_NEEDS_INPUT: u8 = 3;

/// JSON that is safe to show on a terminal, ending in a newline.
pub fn to_json(report: &impl Serialize) -> String {
    escape_unprintable(serde_json::to_string_pretty(report).unwrap_or_default())
}

/// JSON itself escapes only the ASCII controls.
fn escape_unprintable(json: String) -> String {
    if json.bytes().all(|byte| byte < 0x7f) {
        return json + "\n";
    }
    let mut escaped = String::with_capacity(json.len() + 1);
    for c in json.chars() {
        if c != '\n' && text::is_unprintable(c) {
            escaped += &format!("\\u{:04x}", u32::from(c))
        } else {
            escaped.push(c)
        }
    }
    escaped + "\n"
}

#[derive(Clone, Serialize)]
pub struct Warning {
    pub message: String,
}

#[derive(Clone, Serialize)]
pub struct Agent {
    pub id: String,
    pub name: String,
    pub version: Option<String>,
    pub session_id: Option<String>,
    pub surface: Option<String>,
    pub confidence: &'static str,
}

#[derive(Clone, Serialize)]
pub struct Evidence {
    pub source: &'static str,
    pub key: String,
    pub field: &'static str,
    pub supports: String,
    pub overruled: bool,
    pub note: Option<String>,
}

#[derive(Clone, Serialize)]
pub struct Detection {
    pub schema: u32,
    pub agent: Option<Agent>,
    pub chain: Vec<String>,
    pub chain_ordered: bool,
    pub environment: &'static str,
    pub role: Option<&'static str>,
    pub attended: Option<bool>,
    pub ci: Option<bool>,
    pub network: Option<&'static str>,
    pub ask: &'static str,
    pub evidence: Vec<Evidence>,
    pub warnings: Vec<Warning>,
}

#[derive(Clone, Serialize)]
pub struct Plugin {
    pub id: String,
    pub name: String,
    pub version: Option<String>,
    pub path: Option<String>,
    pub scope: Option<String>,
    pub state: &'static str,
    pub reason: String,
}

#[derive(Clone, Serialize)]
pub struct Skill {
    pub id: String,
    pub name: String,
    pub description: Option<String>,
    pub version: Option<String>,
    pub triggers: Vec<String>,
    pub path: Option<String>,
}

#[derive(Serialize)]
pub struct Inventory {
    pub schema: u32,
    pub loaded: Vec<String>,
    pub plugins: Vec<Plugin>,
    pub skills: Vec<Skill>,
    pub warnings: Vec<Warning>,
}

#[derive(Clone, Serialize)]
pub struct Choice {
    pub id: String,
    pub label: String,
    pub description: String,
}

#[derive(Serialize)]
pub struct Question {
    pub id: String,
    pub text: String,
    pub options: Vec<Choice>,
    pub choices: Vec<Choice>,
    pub recommended: Option<String>,
    pub tool_input: Value,
}

#[derive(Serialize)]
pub struct Check {
    pub id: String,
    pub name: String,
    pub severity: &'static str,
    pub passed: Option<bool>,
    pub detail: String,
    pub fix: Option<String>,
}

impl Check {
    pub fn blocks(&self) -> bool {
        self.severity == "critical" && self.passed == Some(false)
    }
}

#[derive(Serialize)]
pub struct Integration {
    pub id: String,
    pub status: &'static str,
    pub version: Option<String>,
    #[serde(rename = "use")]
    pub use_skill: Option<String>,
    pub fallback: String,
    pub serves: Vec<String>,
    pub name: Option<String>,
    pub description: Option<String>,
    pub triggers: Vec<String>,
    pub detail: String,
}

#[derive(Serialize)]
pub struct Readiness {
    pub schema: u32,
    pub profile: String,
    pub status: &'static str,
    pub ready: bool,
    pub critical_failures: u32,
    pub execution_environment: String,
    pub labels: BTreeMap<String, Value>,
    pub active_provider: Option<String>,
    pub candidates: Vec<String>,
    pub load: Option<String>,
    pub config: BTreeMap<String, Value>,
    pub missing_config: Vec<String>,
    pub config_lookup: Option<String>,
    pub integrations: Vec<Integration>,
    pub integration_override: &'static str,
    pub checks: Vec<Check>,
    pub next_action: Option<String>,
    pub question: Option<Question>,
    pub needs: Vec<&'static str>,
    pub detection: Detection,
    pub warnings: Vec<Warning>,
}

#[derive(Serialize)]
pub struct LaunchVerdict {
    pub schema: u32,
    pub program: &'static str,
    pub verdict: &'static str,
    pub reason: Option<&'static str>,
    pub version: Option<String>,
    pub path: Option<String>,
    pub nested: Option<bool>,
    pub unset_env: Vec<&'static str>,
    pub detail: String,
    pub fix: Option<String>,
    pub warnings: Vec<Warning>,
}

#[derive(Serialize)]
pub struct Response {
    pub schema: u32,
    pub status: &'static str,
    pub answer: Option<String>,
    pub answered_by: Option<&'static str>,
    pub channel: &'static str,
    pub question: Option<Question>,
    pub warnings: Vec<Warning>,
}

#[derive(Serialize)]
pub struct Vetting {
    pub schema: u32,
    pub integration: String,
    pub accepted: bool,
    pub fallback: String,
    pub reason: Option<String>,
    pub results: Option<Value>,
    pub duplicates: u32,
    pub warnings: Vec<Warning>,
}
