//! The paths that a profile may name.

use std::fmt;

use super::mistake::{Mistake, Parsed};
use super::words::Rule;
use crate::secrets;

/// A file's path, as a folder that is known at run time and a way down from it.
pub struct FilePath {
    pub base: Base,
    /// With `/` between its parts, none of which is `..`.
    pub relative: String,
}

#[derive(PartialEq)]
pub enum Base {
    Project,
    /// `~/`
    Home,
}

impl fmt::Display for Base {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Project => Ok(()),
            Self::Home => formatter.write_str("~/"),
        }
    }
}

impl fmt::Display for FilePath {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}{}", self.base, self.relative)
    }
}

impl Rule for FilePath {
    type Output = Self;

    fn apply(text: String) -> Parsed<Self> {
        if let Some(relative) = text.strip_prefix("~/").filter(|it| !it.contains("..")) {
            return Ok(Self {
                base: Base::Home,
                relative: relative.into(),
            });
        }
        let leaves = text.starts_with(['/', '\\', '~'])
            || text.contains([':', '$'])
            || text.split(['/', '\\']).any(|part| part == "..");
        if leaves || text.is_empty() {
            return Err(outside_the_project(&text));
        }
        Ok(Self {
            base: Base::Project,
            relative: text.replace('\\', "/"),
        })
    }
}

fn outside_the_project(path: &str) -> Mistake {
    Mistake::new(
        format!("`{path}` is not a path inside the project"),
        "write it from the project's top, without `..`",
    )
}

impl FilePath {
    /// Refuses a path whose contents a profile may not look at.
    pub(super) fn allow_reading(&self) -> Parsed<()> {
        if self.base != Base::Project {
            return Err(outside_the_project(&self.to_string()));
        }
        if secrets::is_credential_file(&format!("/project/{self}")) {
            return Err(Mistake::new(
                format!("`{self}` may hold credentials, so it is never read"),
                format!("test for it with {{ file = \"{self}\" }}"),
            ));
        }
        Ok(())
    }
}

/// A path whose contents are read.
pub struct Readable;

impl Rule for Readable {
    type Output = FilePath;

    fn apply(text: String) -> Parsed<FilePath> {
        let path = FilePath::apply(text)?;
        path.allow_reading()?;
        Ok(path)
    }
}
