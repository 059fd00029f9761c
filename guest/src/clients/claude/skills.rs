//! Where Claude Code finds skills.

use super::settings::Source;
use super::{cowork, in_config, mode};
use crate::clients::skills::{self, Naming, Reader};
use crate::clients::{FoundPlugin, FoundSkill, Location, Place};
use crate::text;
use crate::world::Machine;

const IN_PROJECT: &str = ".claude/skills";

pub fn find(at: &Place, loaded: &[&FoundPlugin]) -> Vec<FoundSkill> {
    if at.has_flag("--disable-slash-commands") {
        return Vec::new();
    }
    let mut all = Vec::new();
    if !mode::is_reduced(at) {
        all = skills::in_folders(at, loose_folders(at), Naming::Folder);
    }
    all.extend(loaded.iter().flat_map(|it| of_plugin(at.machine, it)));
    skills::first_of_each_id(all)
}

pub fn user_folder(at: &Place) -> Option<String> {
    in_config(at, "skills").filter(|_| Source::User.is_used(at))
}

/// The folders of skills outside plugins, the user's before the project's.
fn loose_folders(at: &Place) -> Vec<Location> {
    let own = user_folder(at).into_iter().chain(cowork::skills_folder(at));
    let mut folders: Vec<Location> = own.map(|folder| skills::user_folder(at, folder)).collect();
    let bases = project_bases(at);
    folders.extend(
        bases
            .iter()
            .filter_map(|base| skills::project_folder(at, base, IN_PROJECT)),
    );
    folders
}

/// The folders whose `.claude` counts as the project's.
fn project_bases(at: &Place) -> Vec<String> {
    let mut bases = Vec::new();
    if Source::Project.is_used(at) {
        bases = at.project_folders();
        // A worktree with no skills of its own has those of the main checkout.
        let has_own = |top: &String| at.machine.exists(&at.join(top, IN_PROJECT));
        if !at.project.repository.as_ref().is_some_and(has_own) {
            bases.extend(at.project.main_checkout.clone());
        }
    }
    bases.extend(at.flag_paths("--add-dir"));
    bases
}

fn of_plugin(machine: &Machine, found: &FoundPlugin) -> Vec<FoundSkill> {
    let Some(root) = &found.plugin.path else {
        return Vec::new();
    };
    let many = Reader::of_plugin(machine, found, Naming::Folder);
    let single = Reader::of_plugin(machine, found, Naming::Frontmatter);
    let usual = machine.paths.join(root, "skills");
    let listed = found
        .skill_paths
        .iter()
        .map(|it| machine.paths.join(root, it));
    let mut folders = Vec::new();
    text::extend_new(&mut folders, listed.collect());

    let mut skills = Vec::new();
    for folder in folders {
        if folder == usual && !machine.exists(&folder) {
            // A plugin with no skills folder may be one skill itself.
            skills.extend(single.skill(root));
        } else if folder != usual
            && let Some(skill) = single.skill(&folder)
        {
            skills.push(skill);
        } else {
            skills.extend(many.children(&folder));
        }
    }
    skills
}
