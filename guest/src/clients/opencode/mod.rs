//! OpenCode.

mod talk;

use super::talk::QuestionTool;
use super::{Client, FoundPlugin, FoundSkill, Place, skills};

pub struct OpenCode;

impl Client for OpenCode {
    fn id(&self) -> &'static str {
        "opencode"
    }

    fn question_tool(&self) -> &'static QuestionTool {
        &talk::QUESTION_TOOL
    }

    fn skills(&self, at: &Place, _: &[&FoundPlugin]) -> Vec<FoundSkill> {
        skills::in_home_and_project(
            at,
            &[
                ".config/opencode/skills",
                ".opencode/skills",
                ".agents/skills",
                ".claude/skills",
            ],
            &[".opencode/skills", ".agents/skills", ".claude/skills"],
        )
    }
}
