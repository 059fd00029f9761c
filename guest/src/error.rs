//! A wrong call, or unusable input of the caller's. Trouble with any other file is a warning.

use crate::prelude::*;
use crate::text;

pub type Result<T> = core::result::Result<T, Error>;

#[derive(Clone, Debug)]
pub struct Error {
    /// `usage`, `profile`, `snapshot` or `input`.
    pub kind: &'static str,
    pub message: String,
    pub hint: Option<String>,
}

impl Error {
    /// Messages quote what people wrote, and hosts print them as they are, so both parts are cleaned here.
    pub fn new(kind: &'static str, message: &str, hint: &str) -> Self {
        Self {
            kind,
            message: text::printable(message),
            hint: (!hint.is_empty()).then(|| text::printable(hint)),
        }
    }

    pub fn usage(message: &str, hint: &str) -> Self {
        Self::new("usage", message, hint)
    }

    /// `given` is not one of `known`.
    pub fn unknown(what: &str, given: &str, known: &[&str]) -> Self {
        Self::usage(
            &format!("unknown {what} `{}`", text::shorten(given, 80)),
            &text::suggest(given, known),
        )
    }
}
