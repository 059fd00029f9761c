//! Where the session's project is.

use crate::detect::Detected;
use crate::text;
use crate::world::{Machine, Reach, Watched};

pub struct Project {
    /// Where the agent was started, wherever its shell has gone since.
    pub start: Option<String>,
    /// Whether an agent runs, and `start` is only the working directory for want of a better word.
    pub is_start_guessed: bool,
    /// The top of the repository that holds `start`.
    pub repository: Option<String>,
    /// The main checkout, when `repository` is a linked worktree.
    pub main_checkout: Option<String>,
    /// Where a profile's files are looked for: from the working directory up to the project's top, then `start`.
    pub search: Vec<String>,
    /// The `.git` file, if it could not be read and so left `main_checkout` unknown.
    pub unread: Watched<()>,
}

impl Project {
    /// Reads no file. `start` is the client's own word on where it started.
    pub fn find(machine: &Machine, detected: &Detected, start: Option<String>) -> Self {
        let cwd = machine.cwd();
        let told = start.or_else(|| told_start(machine, detected));
        let is_start_guessed = told.is_none() && detected.agent_id().is_some();
        let start = told.or_else(|| cwd.clone());
        let mut search = Vec::new();
        for from in [&cwd, &start].into_iter().flatten() {
            text::extend_new(&mut search, up_to_top(machine, from, start.as_deref()));
        }
        Self {
            repository: start.as_deref().and_then(|it| repository_of(machine, it)),
            main_checkout: None,
            unread: Watched::default(),
            is_start_guessed,
            start,
            search,
        }
    }

    /// Confines the machine to the project and to `config_files`. It comes before any of them is read.
    pub fn enter(&mut self, machine: &Machine, config_files: &[String]) {
        machine.confine(&self.search, config_files);
        let top = self.repository.as_deref();
        let watched = machine.watching(|| main_checkout_of(machine, top?));
        self.unread.unseen.extend(watched.unread().cloned());
        self.main_checkout = watched.value;
    }

    /// The top of the repository, or the start folder where there is none.
    pub fn top(&self) -> Option<&String> {
        self.repository.as_ref().or(self.start.as_ref())
    }

    /// The folder whose local settings and installs the whole repository shares.
    pub fn shared_root(&self) -> Option<&String> {
        self.main_checkout.as_ref().or(self.repository.as_ref())
    }
}

/// The agent's own working directory, else its variable for the project, else the folder that a hook is told.
pub fn told_start(machine: &Machine, detected: &Detected) -> Option<String> {
    let of_processes = detected.run.iter().filter_map(|it| it.cwd.as_deref());
    of_processes
        .chain(detected.project_variable.as_deref())
        .chain(machine.hook_field("cwd"))
        .find_map(|path| machine.paths.absolute(path))
}

/// `from` and the folders above it, up to the top of its repository, else up to `start` if it is below that.
fn up_to_top(machine: &Machine, from: &str, start: Option<&str>) -> Vec<String> {
    let paths = machine.paths;
    let repository = repository_of(machine, from);
    let start_above = start.filter(|start| paths.within(from, start));
    let top = repository.as_deref().or(start_above).unwrap_or(from);
    let folders = paths.upwards(from).take_while(|it| paths.within(it, top));
    // Granting the root would grant every file.
    folders
        .filter(|folder| paths.parent(folder).is_some())
        .map(String::from)
        .collect()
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
    let worktrees = paths
        .parent(&gitdir)
        .filter(|it| paths.name(it) == "worktrees")?;
    let git = paths
        .parent(worktrees)
        .filter(|it| paths.name(it) == ".git")?;
    paths.parent(git).map(String::from)
}
