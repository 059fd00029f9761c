//! Cowork's virtual machine, which mounts each session's plugins and skills below that session's home.

use crate::clients::Place;
use crate::detect;

pub fn is_running(at: &Place) -> bool {
    at.detected.report.environment == "cowork"
}

pub fn plugins_folder(at: &Place) -> Option<String> {
    mounted(at, "mnt/.remote-plugins")
}

pub fn skills_folder(at: &Place) -> Option<String> {
    mounted(at, "mnt/.claude/skills")
}

fn mounted(at: &Place, relative: &str) -> Option<String> {
    let home = is_running(at).then(|| detect::session_home(at.machine))??;
    Some(at.join(&home, relative))
}
