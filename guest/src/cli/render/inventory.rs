//! The report of `plugins` as text.

use super::{Cell, Page, Tone, cell, or_blank};
use crate::cli::output::Report;
use crate::model::{Inventory, Plugin, PluginState, Skill};
use crate::text;

const MAX_DESCRIPTION_CHARS: usize = 60;

impl Report for Inventory {
    fn write(&self, page: &mut Page, explain: bool) {
        let found = text::count(self.plugins.len(), "plugin");
        page.heading(&format!("{} of {found} loaded", self.loaded.len()));
        page.table(self.plugins.iter().map(|it| plugin_row(it, explain)));
        page.heading(&text::count(self.skills.len(), "skill"));
        page.table(self.skills.iter().map(|it| skill_row(it, explain)));
        page.warnings(&self.warnings);
    }
}

fn plugin_row(plugin: &Plugin, explain: bool) -> Vec<Cell> {
    let is_loaded = plugin.state == PluginState::Loaded;
    let (mark, tone) = if is_loaded {
        (cell(Tone::Good, "✓"), Tone::Good)
    } else {
        (cell(Tone::Faint, "-"), Tone::Wary)
    };
    let remark = if is_loaded && !explain {
        or_blank(&plugin.scope)
    } else {
        &plugin.reason
    };
    vec![
        mark,
        cell(Tone::Plain, &plugin.id),
        cell(Tone::Plain, or_blank(&plugin.version)),
        cell(tone, plugin.state.id()),
        cell(Tone::Faint, remark),
    ]
}

fn skill_row(skill: &Skill, explain: bool) -> Vec<Cell> {
    let remark = if explain {
        skill.path.as_deref().unwrap_or("listed by the session")
    } else {
        &text::shorten(or_blank(&skill.description), MAX_DESCRIPTION_CHARS)
    };
    vec![
        cell(Tone::Plain, &skill.id),
        cell(Tone::Plain, or_blank(&skill.version)),
        cell(Tone::Faint, remark),
    ]
}
