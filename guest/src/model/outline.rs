//! The report of `profile show`.

use serde::Serialize;

/// What a profile declares, and what checking it would read and run.
#[derive(Serialize)]
pub struct Outline {
    pub name: String,
    pub description: String,
    pub facts: Vec<String>,
    pub providers: Vec<String>,
    pub integrations: Vec<String>,
    pub checks: Vec<String>,
    pub settings: Vec<OutlinedSetting>,
    pub reads: Vec<OutlinedRead>,
    /// The commands that `--allow-run` lets it run, each as a program and its arguments.
    pub runs: Vec<Vec<String>>,
}

/// A setting that `--set` may give.
#[derive(Serialize)]
pub struct OutlinedSetting {
    pub key: String,
    pub description: String,
    pub default: Option<String>,
    pub values: Vec<String>,
}

/// One thing that the profile looks at, and how much of it can reach a report.
#[derive(Serialize)]
pub struct OutlinedRead {
    pub kind: String,
    pub name: String,
    pub access: String,
}
