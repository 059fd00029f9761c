//! The request and the report of `pack`.

use serde::Serialize;

use super::Warning;

/// What to put into a skill.
pub struct Packing {
    /// The skill's folder, as the caller wrote it.
    pub folder: String,
    /// Paths of profiles to copy, and names of built-in ones.
    pub profiles: Vec<String>,
    /// Whether to write the block that gives the answer into SKILL.md.
    pub writes_skill: bool,
}

/// What is now in a skill.
#[derive(Serialize)]
pub struct Packed {
    pub files: Vec<String>,
    /// A command line with which to try the script, from where `pack` was run.
    #[serde(skip)]
    pub example: String,
    pub warnings: Vec<Warning>,
}
