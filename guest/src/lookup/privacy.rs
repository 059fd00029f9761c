//! Which values are private. A profile can test for one and compare it whole, but never see it.

use crate::clients;
use crate::facts::Facts;
use crate::secrets::Exposure;
use crate::text;

/// Files in which people keep secrets beside settings.
const PRIVATE_FILES: &[&str] = &[
    "*/settings*.json",
    "*/managed-settings.json",
    "*mcp*.json",
    "*/opencode.json*",
    "*/claude_desktop_config.json",
    "*/.claude/*.json",
    "*/.codex/*",
    "*/.gemini/*.json",
    "*/.qwen/*.json",
    "*/.cursor/*.json",
    "*/.vscode/*",
    "*/.git/*",
];
/// The values below these keys are private in any file.
const PRIVATE_KEYS: &[&str] = &["env", "environment", "headers", "args", "mcpServers"];

/// What is left of `exposure` for a private value.
pub fn compared_at_most(exposure: Exposure) -> Exposure {
    match exposure {
        Exposure::Shown => Exposure::Presence,
        _ => exposure,
    }
}

pub fn is_private_key(key: &str) -> bool {
    text::is_among(key, PRIVATE_KEYS)
}

fn has_private_name(path: &str) -> bool {
    text::glob_any(PRIVATE_FILES, &path.to_ascii_lowercase().replace('\\', "/"))
}

impl Facts<'_> {
    /// `real` is `path` with its links followed.
    pub(super) fn is_private(&self, path: &str, real: &str) -> bool {
        has_private_name(path)
            || real != path && has_private_name(real)
            || self.is_in_a_clients_home(real)
            || self.is_hidden_at_home(real)
    }

    fn is_in_a_clients_home(&self, real: &str) -> bool {
        let (machine, place) = (self.machine, self.place());
        let homes = clients::ALL.iter().filter_map(|client| client.home(&place));
        homes
            .filter_map(|home| machine.real_path(&home))
            .any(|home| machine.paths.within(real, &home))
    }

    /// When the project is the home folder, its hidden files are the user's, and not the project's.
    fn is_hidden_at_home(&self, real: &str) -> bool {
        let machine = self.machine;
        let home = machine.home().and_then(|home| machine.real_path(home));
        let Some(home) = home.filter(|home| machine.paths.within(real, home)) else {
            return false;
        };
        let below_home = real.get(home.len()..).unwrap_or_default();
        let is_hidden = below_home.trim_start_matches(['/', '\\']).starts_with('.');
        let mut roots = self
            .project()
            .search
            .iter()
            .filter_map(|root| machine.real_path(root));
        is_hidden && roots.any(|root| machine.paths.within(&home, &root))
    }
}
