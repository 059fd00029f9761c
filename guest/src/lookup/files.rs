//! The `file` probe.

use super::{Finding, Prober, contains};
use crate::model::{Capability, Need};
use crate::profile::{Base, FilePath, Test};
use crate::world::{Fault, Reach};

impl Prober<'_> {
    pub(super) fn file(&self, path: &FilePath, test: &Test) -> Finding {
        let (facts, machine) = (self.facts, self.facts.machine);
        let file = &path.to_string();
        if path.base == Base::Home {
            return match machine
                .home()
                .map(|_| machine.locate(&machine.expand_home(file)))
            {
                Some(Ok(_)) => Finding::new(true, format!("{file} exists")),
                Some(Err(fault)) => self.faulty(file, fault),
                None => Finding::unknown(
                    machine.denies(Capability::Env).then_some(Need::Env),
                    "the home folder is not known".into(),
                ),
            };
        }
        match (facts.project_files(file), test) {
            (Err(gap), _) => Finding::of(gap, Fault::Absent.describe(file)),
            (Ok(paths), Test::Contains(needle)) => {
                self.file_contains(file, &paths[0], Reach::Project, needle)
            }
            (Ok(paths), _) => match machine.locate_within(&paths[0], Reach::Project) {
                Ok(_) => Finding::new(true, format!("{} exists", paths[0])),
                Err(fault) => self.faulty(&paths[0], fault),
            },
        }
    }

    fn faulty(&self, path: &str, fault: Fault) -> Finding {
        Finding::of(
            self.facts.trouble(path, fault),
            Fault::Absent.describe(path),
        )
    }

    pub(super) fn file_contains(
        &self,
        subject: &str,
        path: &str,
        reach: Reach,
        needle: &str,
    ) -> Finding {
        match self.facts.machine.peek_text(path, reach, None) {
            Err(fault) => self.faulty(path, fault),
            // Asked letter by letter, a search would spell out a secret.
            Ok(file) if reach == Reach::Project && self.facts.is_private(path, &file.real) => {
                Finding::unknown(
                    None,
                    format!("{subject} is private, so it cannot be searched"),
                )
            }
            Ok(file) => {
                if file.text.contains(needle) {
                    self.facts
                        .machine
                        .note(|recording| recording.excerpt(&file.real, needle.into()));
                }
                contains(subject, &file.text, needle)
            }
        }
    }
}
