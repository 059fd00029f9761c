//! Codex.

mod launch;
mod talk;

use super::launch::Launcher;
use super::talk::QuestionTool;
use super::{Client, FoundPlugin, FoundSkill, Place, skills};

pub struct Codex;

impl Client for Codex {
    fn id(&self) -> &'static str {
        "codex"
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
            &[".agents/skills", ".codex/skills"],
            &[".agents/skills", ".codex/skills"],
        )
    }
}
