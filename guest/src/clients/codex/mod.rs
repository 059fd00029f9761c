//! Codex.

mod launch;

use super::launch::Launcher;
use super::{Client, FoundPlugin, FoundSkill, Place, skills};

pub struct Codex;

impl Client for Codex {
    fn id(&self) -> &'static str {
        "codex"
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
