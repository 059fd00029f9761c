//! The modes in which Claude Code loads less. Each function gives the flag or variable that chose the mode.

use crate::clients::Place;

/// Nothing loads.
pub fn safe(at: &Place) -> Option<&'static str> {
    chosen_by(at, "--safe-mode", "CLAUDE_CODE_SAFE_MODE")
}

/// Nothing loads, unless a plugin is named on the command line. Then plugins do.
pub fn bare(at: &Place) -> Option<&'static str> {
    chosen_by(at, "--bare", "CLAUDE_CODE_SIMPLE")
}

/// Either mode keeps the user's and the project's skills from loading.
pub fn is_reduced(at: &Place) -> bool {
    safe(at).is_some() || bare(at).is_some()
}

fn chosen_by(at: &Place, flag: &'static str, variable: &'static str) -> Option<&'static str> {
    if at.has_flag(flag) {
        return Some(flag);
    }
    at.machine.flag(variable).then_some(variable)
}
