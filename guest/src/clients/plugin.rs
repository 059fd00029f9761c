//! A plugin of any client.

use crate::model::{Plugin, PluginState};

pub struct FoundPlugin {
    pub plugin: Plugin,
    /// Where its skills are, relative to its folder.
    pub skill_paths: Vec<String>,
    /// Where its commands are, for a client that offers them as skills.
    pub commands: Vec<Commands>,
}

pub enum Commands {
    /// A Markdown file or a folder of them, relative to the plugin's folder.
    Path(String),
    /// One command that a manifest names, and its file if it has one.
    Named { name: String, path: Option<String> },
}

/// Why a client does not load a plugin.
pub struct NotLoaded {
    state: PluginState,
    reason: String,
}

impl NotLoaded {
    pub fn disabled(reason: impl Into<String>) -> Self {
        Self {
            state: PluginState::Disabled,
            reason: reason.into(),
        }
    }

    pub fn other_project(reason: impl Into<String>) -> Self {
        Self {
            state: PluginState::OtherProject,
            reason: reason.into(),
        }
    }

    /// What decides cannot be seen, so the plugin may be loaded after all.
    pub fn unknown(reason: impl Into<String>) -> Self {
        Self {
            state: PluginState::Unknown,
            reason: reason.into(),
        }
    }

    pub fn not_installed(reason: impl Into<String>) -> Self {
        Self {
            state: PluginState::NotInstalled,
            reason: reason.into(),
        }
    }
}

impl FoundPlugin {
    /// A plugin that counts as loaded, for `reason`, until it is refused. `id` is `name@source`.
    pub fn new(id: &str, scope: Option<&str>, reason: impl Into<String>) -> Self {
        let name = id.rsplit_once('@').map_or(id, |(name, _)| name);
        let plugin = Plugin {
            id: id.into(),
            name: name.into(),
            version: None,
            path: None,
            scope: scope.map(String::from),
            state: PluginState::Loaded,
            reason: reason.into(),
        };
        Self {
            plugin,
            skill_paths: vec!["skills".into()],
            commands: Vec::new(),
        }
    }

    pub fn is_loaded(&self) -> bool {
        self.plugin.state == PluginState::Loaded
    }

    /// Replaces the verdict, which rested on something that is not certain.
    pub fn doubt(&mut self, reason: String) {
        self.plugin.state = PluginState::Unknown;
        self.plugin.reason = reason;
    }

    /// The first refusal is the one reported.
    pub fn refuse(&mut self, why: NotLoaded) {
        if self.is_loaded() {
            self.plugin.state = why.state;
            self.plugin.reason = why.reason;
        }
    }
}
