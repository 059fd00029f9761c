//! The probes that test a value.

use super::{Finding, Prober, contains, versioned};
use crate::profile::{Source, Test};
use crate::secrets::{Exposure, WITHHELD};
use crate::text;

impl Prober<'_> {
    pub(super) fn value(&self, source: &Source, test: &Test) -> Finding {
        let exposure = match test {
            Test::Present => Exposure::Presence,
            Test::Is(values) => Exposure::Compared(values),
            Test::Contains(_) | Test::Version(_) => Exposure::Shown,
        };
        let subject = source.describe();
        let is_document = matches!(source, Source::Json { pointer, .. } if pointer.is_empty());
        let value = match self.facts.look_up(source, &self.settings, exposure) {
            Ok(value) => value,
            Err(gap) => return Finding::of(gap, format!("{subject} is not set")),
        };
        match test {
            Test::Present => Finding::new(
                true,
                format!(
                    "{subject} is {}",
                    if is_document { "valid JSON" } else { "set" }
                ),
            ),
            Test::Is(values) if text::is_among(&value, values) => {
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
            Test::Contains(needle) => contains(&subject, &value, needle),
            Test::Version(_) => versioned(&subject, Some(&value), test),
        }
    }
}
