//! Cursor.

mod talk;

use super::talk::HookFormat;
use super::{Client, FoundPlugin, FoundSkill, Place, skills};

pub struct Cursor;

impl Client for Cursor {
    fn id(&self) -> &'static str {
        "cursor"
    }

    fn hook_format(&self) -> &'static HookFormat {
        &talk::HOOKS
    }

    fn skills(&self, at: &Place, _: &[&FoundPlugin]) -> Vec<FoundSkill> {
        skills::in_home_and_project(
            at,
            &[".agents/skills", ".cursor/skills"],
            &[".agents/skills", ".cursor/skills"],
        )
    }
}
