//! The probes that test a value.

use super::sources::{Gap, Lookup};
use super::{Finding, Prober, contains, matches_any, versioned};
use crate::profile::{Source, Subject, Test};
use crate::secrets::{Exposure, WITHHELD};
use crate::text;

/// The outcome of a test of one value.
pub(super) struct Tested {
    pub finding: Finding,
    /// The value, if the test holds and the value may be reported.
    pub value: Option<String>,
}

impl Tested {
    pub fn new(finding: Finding, value: String) -> Self {
        let is_reportable = finding.holds == Some(true) && value != WITHHELD;
        Self {
            finding,
            value: is_reportable.then_some(value),
        }
    }

    /// The value, or why there is none.
    pub fn into_lookup(self) -> Lookup {
        let finding = self.finding;
        self.value.ok_or_else(|| match finding.holds {
            Some(false) => Gap::Missing(Some(finding.detail())),
            _ => Gap::Unknown(finding.chief_need(), finding.detail()),
        })
    }
}

impl From<Finding> for Tested {
    fn from(finding: Finding) -> Self {
        Self {
            finding,
            value: None,
        }
    }
}

impl Prober<'_> {
    /// Whether any of a subject's values passes the test.
    pub(super) fn any_value(&self, subject: &Subject, test: &Test) -> Finding {
        let finding = |source| self.tested(source, test, Exposure::Presence).finding;
        Finding::any(subject.sources().map(finding).collect())
    }

    /// Tests a value that is to go into the report.
    pub(super) fn reported(&self, source: Source, test: &Test) -> Tested {
        self.tested(source, test, Exposure::Shown)
    }

    /// A test sees no more of a value than it needs. `untested` is how much is wanted when there is no test.
    fn tested(&self, source: Source, test: &Test, untested: Exposure) -> Tested {
        let exposure = match test {
            Test::Present => untested,
            Test::Is(values) => Exposure::Compared(values),
            Test::Contains(_) | Test::Matches(_) | Test::Version(_) => Exposure::Shown,
        };
        let value = match source {
            Source::File(file) => return self.file(file, test),
            Source::Fact(name) => self.fact_text(name),
            _ => self.look_up(source, exposure),
        };
        match (source, value) {
            (Source::Fact(name), Err(_)) => self.fact(name).finding.clone().into(),
            (Source::Fact(name), Ok(value)) if *test == Test::Present => {
                Tested::new(self.fact(name).finding.clone(), value)
            }
            (_, Ok(value)) => judge(source, &value, test),
            (_, Err(gap)) => Finding::of(gap, format!("{source} is not set")).into(),
        }
    }
}

fn judge(source: Source, value: &str, test: &Test) -> Tested {
    let subject = source.to_string();
    let finding = match test {
        Test::Present => match source {
            Source::Document {
                format,
                pointer: "",
                ..
            } => Finding::new(true, format!("{subject} is valid {}", format.name())),
            _ => Finding::new(true, format!("{subject} is set")),
        },
        Test::Is(known) => return compare(&subject, value, known),
        _ if value == WITHHELD => Finding::unknown(
            None,
            format!("{subject} is private, so it can only be compared whole"),
        ),
        Test::Contains(needle) => contains(&subject, value, needle),
        Test::Matches(patterns) => matches_any(&subject, value.trim(), patterns),
        Test::Version(_) => versioned(&subject, Some(value), test),
    };
    Tested::new(finding, value.trim().into())
}

/// The value is reported as the profile spells it, so even a private one gives nothing away.
fn compare(subject: &str, value: &str, known: &[String]) -> Tested {
    match known.iter().find(|it| it.eq_ignore_ascii_case(value)) {
        Some(spelt) => Tested::new(
            Finding::new(true, format!("{subject} is {value}")),
            spelt.clone(),
        ),
        None => Finding::new(
            false,
            format!("{subject} is not {}", text::list(known, "or")),
        )
        .into(),
    }
}
