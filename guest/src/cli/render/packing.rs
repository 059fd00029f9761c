//! The report of `pack` as text.

use super::{Page, Tone};
use crate::cli::output::{Report, json_report};
use crate::model::{Packed, Warning};

impl Report for Packed {
    fn write(&self, page: &mut Page, _explain: bool) {
        for path in &self.files {
            page.line(&[(Tone::Plain, &format!("packed \"{path}\""))]);
        }
        for warning in &self.warnings {
            page.line(&[(Tone::Wary, "warning: "), (Tone::Plain, &warning.message)]);
        }
        page.line(&[
            (Tone::Plain, "To try it, run: "),
            (Tone::Strong, &self.example),
        ]);
    }

    fn json(&self) -> String {
        json_report(self)
    }

    fn warnings(&mut self) -> Option<&mut Vec<Warning>> {
        Some(&mut self.warnings)
    }
}
