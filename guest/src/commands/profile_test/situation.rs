//! What a test changes in its world, and in the call.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::profile::{At, Command};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Situation {
    pub world: Option<At<String>>,
    pub env: BTreeMap<String, String>,
    /// A path that ends in a slash is a folder.
    pub files: BTreeMap<String, At<String>>,
    /// Each is `name` or `name@version`.
    pub programs: Vec<At<String>>,
    pub plugins: Vec<At<Plugin>>,
    pub tools: Option<Vec<String>>,
    pub skills: Option<Vec<String>>,
    pub prompt: Option<String>,
    pub runs: Vec<Run>,
    pub allow_run: Option<bool>,
    pub set: BTreeMap<String, String>,
    pub answer: BTreeMap<String, String>,
    pub task: Option<String>,
    pub deny: Vec<At<String>>,
}

#[derive(Deserialize)]
pub enum Plugin {
    /// `name` or `name@marketplace`.
    #[serde(rename = "$text")]
    Named(String),
    #[serde(rename = "$other")]
    Described(Described),
}

#[derive(Deserialize)]
pub struct Described {
    pub name: String,
    pub version: Option<String>,
    #[serde(default)]
    pub skills: Vec<String>,
}

#[derive(Deserialize)]
pub struct Run {
    pub argv: Command,
    #[serde(default)]
    pub code: i32,
    #[serde(default)]
    pub stdout: String,
}
