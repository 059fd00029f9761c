//! The probes that test a value.

use super::{Finding, Prober, contains, versioned};
use crate::profile::{Source, Subject, Test};
use crate::secrets::{Exposure, WITHHELD};
use crate::text;

impl Prober<'_> {
    /// Whether any of a subject's values passes the test.
    pub(super) fn any_value(&self, subject: &Subject, test: &Test) -> Finding {
        Finding::any(
            subject
                .sources()
                .map(|source| self.value(source, test))
                .collect(),
        )
    }

    fn value(&self, source: Source, test: &Test) -> Finding {
        match self.look_up(source, exposure_for(test)) {
            Ok(value) => judge(source, &value, test),
            Err(gap) => Finding::of(gap, format!("{source} is not set")),
        }
    }
}

/// The least of a value that a test needs.
fn exposure_for(test: &Test) -> Exposure<'_> {
    match test {
        Test::Present => Exposure::Presence,
        Test::Is(values) => Exposure::Compared(values),
        Test::Contains(_) | Test::Version(_) => Exposure::Shown,
    }
}

fn judge(source: Source, value: &str, test: &Test) -> Finding {
    let subject = source.to_string();
    match test {
        Test::Present if matches!(source, Source::Json { pointer: "", .. }) => {
            Finding::new(true, format!("{subject} is valid JSON"))
        }
        Test::Present => Finding::new(true, format!("{subject} is set")),
        Test::Is(values) if text::is_among(value, values) => {
            Finding::new(true, format!("{subject} is {value}"))
        }
        Test::Is(values) => Finding::new(
            false,
            format!("{subject} is not {}", text::list(values, "or")),
        ),
        _ if value == WITHHELD => Finding::unknown(
            None,
            format!("{subject} is private, so it can only be compared whole"),
        ),
        Test::Contains(needle) => contains(&subject, value, needle),
        Test::Version(_) => versioned(&subject, Some(value), test),
    }
}
