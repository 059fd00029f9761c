//! GitHub Copilot CLI.

mod talk;

use super::Client;
use super::talk::{HookFormat, QuestionTool};

pub struct Copilot;

impl Client for Copilot {
    fn id(&self) -> &'static str {
        "github-copilot"
    }

    fn hook_format(&self) -> &'static HookFormat {
        &talk::HOOKS
    }

    fn question_tool(&self) -> &'static QuestionTool {
        &talk::QUESTION_TOOL
    }
}
