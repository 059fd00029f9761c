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
        let command = format!("sh scripts/hostsense {}", self.example);
        page.line(&[
            (Tone::Plain, "From the skill's folder, run: "),
            (Tone::Strong, &command),
        ]);
    }

    fn json(&self) -> String {
        json_report(self)
    }

    fn warnings(&mut self) -> Option<&mut Vec<Warning>> {
        Some(&mut self.warnings)
    }
}
