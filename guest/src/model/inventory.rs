//! The report of `plugins`.

use serde::Serialize;

use super::{Warning, closed_set};

/// The plugins and skills of a session.
#[derive(Clone, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Inventory {
    /// The version of this report's format.
    pub schema: u32,
    /// Ids of the loaded plugins.
    pub loaded: Vec<String>,
    /// Every plugin found.
    pub plugins: Vec<Plugin>,
    /// Every loaded skill.
    pub skills: Vec<Skill>,
    /// What was skipped or assumed on the way.
    pub warnings: Vec<Warning>,
}

/// A plugin, loaded or not.
#[derive(Clone, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Plugin {
    /// `name@marketplace`.
    pub id: String,
    /// The part before `@`.
    pub name: String,
    /// The release in use.
    pub version: Option<String>,
    /// Its folder.
    pub path: Option<String>,
    /// Where it comes from, such as `user`, `project` or `inline`.
    pub scope: Option<String>,
    /// Whether the session loads it.
    pub state: PluginState,
    /// Why it is in that state.
    pub reason: String,
}

/// A skill that the session loads.
#[derive(Clone, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Skill {
    /// `plugin:skill`, or the bare name outside a plugin.
    pub id: String,
    /// The name in its frontmatter, else its folder's.
    pub name: String,
    /// From its frontmatter: someone else's text.
    pub description: Option<String>,
    /// From `version` or `metadata.version`.
    pub version: Option<String>,
    /// From `triggers` or `metadata.triggers`.
    pub triggers: Vec<String>,
    /// Its SKILL.md, where that is on disk.
    pub path: Option<String>,
}

closed_set! {
    /// Whether a session loads a plugin.
    pub enum PluginState {
        Loaded = "loaded",
        /// Installed, and turned off.
        Disabled = "disabled",
        /// Installed for another project only.
        OtherProject = "other-project",
        /// Named somewhere, but missing or refused by the client.
        NotInstalled = "not-installed",
    }
}
