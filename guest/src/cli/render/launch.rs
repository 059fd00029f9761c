//! The report of `spawn` as text.

use super::{Page, Tone, brief, or_blank};
use crate::cli::output::{Exit, Report};
use crate::model::{LaunchVerdict, Verdict, Warning};

impl Report for LaunchVerdict {
    fn exit(&self) -> Exit {
        match self.verdict {
            Verdict::Ok => Exit::Success,
            Verdict::Blocked => Exit::Blocked,
            Verdict::Unknown => Exit::NeedsInput,
        }
    }

    fn write(&self, page: &mut Page, _explain: bool) {
        let reason = self.reason.map(|reason| format!(" ({reason})"));
        page.line(&[
            (Tone::Strong, self.program),
            (Tone::Plain, ": "),
            (self.exit().into(), self.verdict.id()),
            (Tone::Plain, or_blank(&reason)),
        ]);
        page.row("Version", Tone::Plain, or_blank(&self.version));
        page.row("Path", Tone::Plain, or_blank(&self.path));
        page.row("Detail", Tone::Plain, &self.detail);
        page.row("Unset", Tone::Plain, &self.unset_env.join(", "));
        page.row("Fix", Tone::Strong, or_blank(&self.fix));
        page.warnings(&self.warnings);
    }

    fn brief(&self) -> Option<String> {
        Some(brief::launch(self))
    }

    fn warnings(&mut self) -> Option<&mut Vec<Warning>> {
        Some(&mut self.warnings)
    }
}
