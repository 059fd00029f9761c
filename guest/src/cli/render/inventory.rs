//! The report of `plugins` as text.

use super::{Cell, Page, Tone, cell, or_blank};
use crate::cli::output::Report;
use crate::model::{Inventory, Plugin, PluginState, Server, Skill, SkillKind, Warning};
use crate::text;

const MAX_DESCRIPTION_CHARS: usize = 60;

impl Report for Inventory {
    fn write(&self, page: &mut Page, explain: bool) {
        page.row("Agent", Tone::Strong, &self.agent);
        if !self.complete {
            page.row(
                "Complete",
                Tone::Wary,
                "no; what is missing here may still load",
            );
        }
        let found = text::count(self.plugins.len(), "plugin");
        page.heading(&format!("{} of {found} loaded", self.loaded.len()));
        page.table(self.plugins.iter().map(|it| plugin_row(it, explain)));
        page.heading(&text::count(self.skills.len(), "skill"));
        page.table(self.skills.iter().map(|it| skill_row(it, explain)));
        if !self.servers.is_empty() {
            let servers = text::count(self.servers.len(), "MCP server");
            page.heading(&format!(
                "{servers} in the configuration, not checked to be running"
            ));
            page.table(self.servers.iter().map(server_row));
        }
        page.warnings(&self.warnings);
    }

    fn warnings(&mut self) -> Option<&mut Vec<Warning>> {
        Some(&mut self.warnings)
    }
}

fn plugin_row(plugin: &Plugin, explain: bool) -> Vec<Cell> {
    let is_loaded = plugin.state == PluginState::Loaded;
    let (mark, tone) = match plugin.state {
        PluginState::Loaded => (cell(Tone::Good, "✓"), Tone::Good),
        PluginState::Unknown => (cell(Tone::Wary, "?"), Tone::Wary),
        _ => (cell(Tone::Faint, "-"), Tone::Wary),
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
        cell(
            Tone::Faint,
            if skill.kind == SkillKind::Command {
                "command"
            } else {
                ""
            },
        ),
        cell(Tone::Faint, remark),
    ]
}

fn server_row(server: &Server) -> Vec<Cell> {
    vec![
        cell(Tone::Plain, &server.name),
        cell(Tone::Plain, server.state.id()),
        cell(Tone::Faint, &server.scope),
    ]
}
