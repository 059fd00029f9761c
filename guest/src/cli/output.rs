//! How a command line wants its answer, and a report in that form.

use serde::Serialize;
use serde_json::{Value, json};

use super::Outcome;
use super::args::Args;
use super::render::Page;
use crate::host::{Host, Variable};
use crate::model::{Error, SCHEMA, to_json};

#[derive(Clone, Copy, PartialEq)]
pub enum Exit {
    Success = 0,
    Blocked = 1,
    WrongCall = 2,
    NeedsInput = 3,
}

/// An answer that the command line can print.
pub trait Report: Serialize + Sized {
    fn exit(&self) -> Exit {
        Exit::Success
    }

    /// Text for people. `explain` asks for all the evidence.
    fn write(&self, page: &mut Page, explain: bool);

    fn json(&self) -> String {
        to_json(self)
    }

    /// `None` for a report that has no such form.
    fn markdown(&self) -> Option<String> {
        None
    }
}

#[derive(Clone, Copy)]
enum Format {
    Text,
    Json,
    Markdown,
}

pub struct Output {
    format: Format,
    is_coloured: bool,
    is_quiet: bool,
    explains: bool,
}

impl Output {
    /// `styled` says that standard output is a terminal.
    pub fn new(host: &dyn Host, args: &Args, styled: bool) -> Self {
        let format = if args.has("json") {
            Format::Json
        } else if args.has("markdown") {
            Format::Markdown
        } else {
            Format::Text
        };
        let is_coloured = match args.value("color").as_deref() {
            Some("always") => true,
            Some("never") => false,
            _ => styled && terminal_takes_colour(host),
        };
        Self {
            format,
            is_coloured,
            is_quiet: args.has("quiet"),
            explains: args.has("explain"),
        }
    }

    /// Text that no flag but `--color` changes.
    pub fn text(&self, write: impl FnOnce(&mut Page)) -> Outcome {
        let mut page = Page::new(self.is_coloured);
        write(&mut page);
        Outcome::printing(page.text)
    }

    pub fn report(&self, report: impl Report) -> Outcome {
        let exit = report.exit();
        let as_text = || self.text(|page| report.write(page, self.explains)).stdout;
        let stdout = match self.format {
            Format::Json => report.json(),
            _ if self.is_quiet && exit == Exit::Success => String::new(),
            Format::Markdown => report.markdown().unwrap_or_else(as_text),
            Format::Text => as_text(),
        };
        Outcome {
            code: exit as u8,
            ..Outcome::printing(stdout)
        }
    }
}

/// Colour belongs to the real terminal, so it follows the host's variables even under a snapshot.
fn terminal_takes_colour(host: &dyn Host) -> bool {
    match &host.vars(&["NO_COLOR", "TERM"])[..] {
        [Variable::Text(no_color), _] if !no_color.is_empty() => false,
        [_, Variable::Text(term)] => term != "dumb",
        _ => true,
    }
}

/// A report that only the command line has, with the fields that every report must have.
pub fn json_report(fields: &impl Serialize) -> String {
    let mut report = json!(fields);
    report["schema"] = SCHEMA.into();
    if report["warnings"].is_null() {
        report["warnings"] = json!([]);
    }
    to_json(&report)
}

pub fn error_text(error: &Error) -> String {
    match &error.hint {
        Some(hint) => format!("error: {}\n hint: {hint}\n", error.message),
        None => format!("error: {}\n", error.message),
    }
}

pub fn error_value(error: &Error) -> Value {
    json!({"kind": error.kind, "message": error.message, "hint": error.hint})
}

pub fn error_json(error: &Error) -> String {
    json_report(&json!({"error": error_value(error)}))
}
