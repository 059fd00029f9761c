//! Gemini CLI.

use super::{Client, FoundPlugin, FoundSkill, Place, skills};

pub struct Gemini;

impl Client for Gemini {
    fn id(&self) -> &'static str {
        "gemini-cli"
    }

    fn skills(&self, at: &Place, _: &[&FoundPlugin]) -> Vec<FoundSkill> {
        skills::in_home_and_project(
            at,
            &[".agents/skills", ".gemini/skills"],
            &[".agents/skills", ".gemini/skills"],
        )
    }
}
