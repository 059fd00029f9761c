//! Where the session's project and the user's configuration are.

use crate::data::LAYOUT;
use crate::detect::Detected;
use crate::world::{Machine, Reach};

#[derive(Default)]
pub struct Project {
    /// Where the agent was started, wherever its shell has gone since.
    pub start: Option<String>,
    /// The top of the repository that holds `start`.
    pub repository: Option<String>,
    /// The main checkout, when `repository` is a linked worktree.
    pub main_checkout: Option<String>,
    /// Where a profile's files are looked for: from the working directory up to the project's top, then `start`.
    pub search: Vec<String>,
    /// The user's config folder.
    pub config: Option<String>,
}

impl Project {
    /// Also confines the machine to the project, so it comes before any file of the project or of a plugin is read.
    pub fn open(machine: &Machine, detected: &Detected) -> Self {
        let paths = machine.paths;
        let cwd = machine.cwd();
        let told = detected
            .run
            .iter()
            .filter_map(|process| process.cwd.as_deref());
        let mut told = told
            .chain(detected.project_variable.as_deref())
            .chain(machine.hook_field("cwd"));
        let start = told
            .find_map(|path| paths.absolute(path))
            .or_else(|| cwd.clone());
        let repository = start
            .as_deref()
            .and_then(|start| repository_of(machine, start));

        let mut search = Vec::new();
        for from in [&cwd, &start].into_iter().flatten() {
            let top = repository_of(machine, from)
                .or_else(|| start.clone().filter(|start| paths.within(from, start)));
            let folders = paths
                .upwards(from)
                .take_while(|it| paths.within(it, top.as_ref().unwrap_or(from)));
            // Granting the root would grant every file.
            for folder in folders
                .filter(|folder| paths.parent(folder).is_some())
                .map(String::from)
            {
                if !search.contains(&folder) {
                    search.push(folder);
                }
            }
        }
        let mut project = Self {
            start,
            repository,
            search,
            ..Self::default()
        };
        let settings = project.flag_paths(machine, detected, LAYOUT.settings_flag);
        machine.confine(&project.search, &settings);

        project.main_checkout = project
            .repository
            .as_deref()
            .and_then(|top| main_checkout_of(machine, top));
        let moved = machine
            .var(LAYOUT.config_variable)
            .and_then(|path| project.resolve(machine, &path));
        project.config = moved.or_else(|| Some(paths.join(machine.home()?, LAYOUT.config_folder)));
        if let Some(config) = &project.config {
            machine.grant(config);
        }
        project
    }

    /// A path as the agent would read it: `~` is the home, and a relative one starts where the agent did.
    pub fn resolve(&self, machine: &Machine, path: &str) -> Option<String> {
        let path = machine.expand_home(path);
        machine
            .paths
            .absolute(&path)
            .or_else(|| Some(machine.paths.join(self.start.as_ref()?, &path)))
    }

    /// The paths that the agent was started with, after one of its flags.
    pub fn flag_paths(&self, machine: &Machine, detected: &Detected, flag: &str) -> Vec<String> {
        let values = detected.run.iter().flat_map(|process| process.values(flag));
        values
            .filter(|value| !value.starts_with('{'))
            .filter_map(|value| self.resolve(machine, value))
            .collect()
    }

    /// The folder whose local settings and installs the whole repository shares.
    pub fn shared_root(&self) -> Option<&String> {
        self.main_checkout.as_ref().or(self.repository.as_ref())
    }
}

fn repository_of(machine: &Machine, folder: &str) -> Option<String> {
    machine
        .paths
        .upwards(folder)
        .find(|folder| machine.exists(&machine.paths.join(folder, ".git")))
        .map(String::from)
}

/// A linked worktree's `.git` is a file that says `gitdir: MAIN/.git/worktrees/NAME`.
fn main_checkout_of(machine: &Machine, top: &str) -> Option<String> {
    let paths = machine.paths;
    let file = machine
        .peek_text(&paths.join(top, ".git"), Reach::Project, Some(4096))
        .ok()?;
    let line = file.text.lines().next()?;
    let gitdir = paths.join(top, line.strip_prefix("gitdir:")?.trim());
    machine.note(|recording| recording.excerpt(&file.real, line.into()));
    let above: Vec<&str> = paths.upwards(&gitdir).skip(1).take(3).collect();
    matches!(above[..], [worktrees, git, _] if paths.name(worktrees) == "worktrees" && paths.name(git) == ".git")
        .then(|| above[2].into())
}
