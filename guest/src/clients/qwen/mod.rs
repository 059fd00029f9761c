//! Qwen Code.

mod talk;

use super::talk::QuestionTool;
use super::{Client, FoundPlugin, FoundSkill, Place, skills};

pub struct Qwen;

impl Client for Qwen {
    fn id(&self) -> &'static str {
        "qwen-code"
    }

    fn question_tool(&self) -> &'static QuestionTool {
        &talk::QUESTION_TOOL
    }

    fn skills(&self, at: &Place, _: &[&FoundPlugin]) -> Vec<FoundSkill> {
        skills::in_home_and_project(
            at,
            &[".qwen/skills", ".agents/skills"],
            &[".qwen/skills", ".agents/skills"],
        )
    }
}
