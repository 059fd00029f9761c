//! Gemini CLI.

mod launch;
mod talk;

use super::launch::Launcher;
use super::talk::QuestionTool;
use super::{Client, FoundPlugin, FoundSkill, Place, skills};

pub struct Gemini;

impl Client for Gemini {
    fn id(&self) -> &'static str {
        "gemini-cli"
    }

    fn question_tool(&self) -> &'static QuestionTool {
        &talk::QUESTION_TOOL
    }

    fn launcher(&self) -> Option<&'static Launcher> {
        Some(&launch::LAUNCHER)
    }

    fn skills(&self, at: &Place, _: &[&FoundPlugin]) -> Vec<FoundSkill> {
        skills::in_home_and_project(
            at,
            &[".agents/skills", ".gemini/skills"],
            &[".agents/skills", ".gemini/skills"],
        )
    }
}
