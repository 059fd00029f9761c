//! Claude Code, whose plugin system Claude Desktop and Cowork share.

pub mod cowork;
mod installed;
mod launch;
mod manifest;
mod marketplace;
mod mode;
mod plugins;
mod registry;
mod settings;
mod skills;
mod unregistered;

use super::launch::Launcher;
use super::{Client, FoundPlugin, FoundSkill, Location, Place};

/// The config folder's name, in the home and in a project.
const FOLDER: &str = ".claude";
/// Its own files come first. People also keep its instructions in those of other clients, and link or import them.
const PROJECT_INSTRUCTIONS: [&str; 5] = [
    "CLAUDE.local.md",
    "CLAUDE.md",
    ".claude/CLAUDE.md",
    "AGENTS.md",
    "GEMINI.md",
];

pub struct Claude;

impl Client for Claude {
    fn id(&self) -> &'static str {
        "claude-code"
    }

    fn launcher(&self) -> Option<&'static Launcher> {
        Some(&launch::LAUNCHER)
    }

    fn home(&self, at: &Place) -> Option<String> {
        at.path_in("CLAUDE_CONFIG_DIR")
            .or_else(|| at.in_home(FOLDER))
    }

    fn config_files(&self, at: &Place) -> Vec<String> {
        at.flag_paths(settings::FLAG)
    }

    fn plugins(&self, at: &Place) -> Option<Vec<FoundPlugin>> {
        Some(plugins::find(at))
    }

    fn skills(&self, at: &Place, loaded: &[&FoundPlugin]) -> Vec<FoundSkill> {
        skills::find(at, loaded)
    }

    fn settings_files(&self, at: &Place) -> Option<Vec<Location>> {
        Some(settings::files(at))
    }

    fn instruction_files(&self, at: &Place) -> Option<Vec<Location>> {
        let in_folder = |folder: &String| {
            PROJECT_INSTRUCTIONS.map(|name| Location::foreign(at.join(folder, name)))
        };
        let of_project = at.project.search.iter().flat_map(in_folder);
        let of_user = in_config(at, "CLAUDE.md").map(Location::own);
        Some(of_project.chain(of_user).collect())
    }
}

/// A path in the user's config folder.
fn in_config(at: &Place, relative: &str) -> Option<String> {
    Some(at.join(&Claude.home(at)?, relative))
}

/// A server's name without what Claude Code puts before that of a plugin's server or of a connector.
pub fn own_server_name(server: &str) -> &str {
    let of_plugin = server
        .strip_prefix("plugin_")
        .and_then(|rest| Some(rest.split_once('_')?.1));
    of_plugin
        .or_else(|| server.strip_prefix("claude_ai_"))
        .unwrap_or(server)
}
