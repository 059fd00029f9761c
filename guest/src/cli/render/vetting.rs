//! The report of `vet` as text.

use serde_json::Value;

use super::{Page, Tone, or_blank};
use crate::cli::output::{Exit, Report};
use crate::model::{Vetting, Warning};
use crate::text;

impl Report for Vetting {
    fn exit(&self) -> Exit {
        if self.accepted {
            Exit::Success
        } else {
            Exit::Blocked
        }
    }

    fn write(&self, page: &mut Page, _explain: bool) {
        if self.accepted {
            page.line(&[(Tone::Good, "accepted"), (Tone::Plain, &counts(self))]);
            return;
        }
        page.line(&[
            (Tone::Wary, "use the fallback"),
            (Tone::Plain, ": "),
            (Tone::Plain, &self.fallback),
        ]);
        page.row("Reason", Tone::Plain, or_blank(&self.reason));
    }

    fn warnings(&mut self) -> Option<&mut Vec<Warning>> {
        Some(&mut self.warnings)
    }
}

/// Empty unless search results were vetted.
fn counts(report: &Vetting) -> String {
    let Some(Value::Array(results)) = &report.results else {
        return String::new();
    };
    let kept = text::count(results.len(), "new result");
    let dropped = text::count(report.duplicates as usize, "duplicate");
    format!(": {kept}, {dropped} dropped; --json lists them")
}
