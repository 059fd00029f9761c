//! Folders of instruction files, such as `.claude/rules`. A file whose frontmatter ties it to some paths reaches the
//! model only when it works on those, so it is left out.

use std::collections::{BTreeSet, VecDeque};

use crate::clients::{Location, Place};
use crate::parse::frontmatter;

/// Which files in such a folder a client gives its model at the start.
pub struct RuleFiles {
    pub ending: &'static str,
    /// The keys of the frontmatter that list the paths.
    pub paths_keys: &'static [&'static str],
    /// The patterns that the client takes to mean every file.
    pub everywhere: &'static [&'static str],
    pub reads_hidden: bool,
}

impl RuleFiles {
    /// The files at any depth below `root`, the shallowest first.
    pub fn below(&self, at: &Place, root: &Location) -> Vec<Location> {
        let (machine, reach) = (at.machine, root.reach);
        let mut files = Vec::new();
        let mut visited = BTreeSet::new();
        let mut folders = VecDeque::from([root.path.clone()]);
        while let Some(folder) = folders.pop_front() {
            // Links can make a loop.
            let real = machine.real_path(&folder);
            if !real.is_some_and(|real| visited.insert(real)) {
                continue;
            }
            let names = machine.or_warn(&folder, machine.names_in(&folder, reach));
            let names = names.into_iter().flatten();
            for name in names.filter(|name| self.reads_hidden || !name.starts_with('.')) {
                let path = at.join(&folder, &name);
                if name.ends_with(self.ending) {
                    files.push(Location { path, reach });
                } else {
                    folders.push_back(path);
                }
            }
        }
        files.retain(|file| !self.is_tied_to_paths(at, file));
        files
    }

    /// False for a file that cannot be read, whose fault the next reader then meets.
    fn is_tied_to_paths(&self, at: &Place, file: &Location) -> bool {
        let machine = at.machine;
        let Ok(read) = machine.unwatched(|| machine.peek_text(&file.path, file.reach, None)) else {
            return false;
        };
        let keys = self.paths_keys.iter();
        let mut patterns = keys.flat_map(|key| frontmatter::list(&read.text, key));
        let is_tied = patterns.any(|pattern| !self.everywhere.contains(&pattern.as_str()));
        if is_tied {
            let excerpt = format!("---\n{}: some\n---", self.paths_keys[0]);
            machine.note(|recording| recording.excerpt(&read.real, excerpt));
        }
        is_tied
    }
}
