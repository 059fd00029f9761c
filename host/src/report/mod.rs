//! What a [`Session`](crate::Session) answers. Ids are strings because their sets grow, and `None` means unknown.

mod as_text;
#[rustfmt::skip]
mod generated;

pub use generated::*;

use crate::Error;
use crate::bindings::reports;

/// Reads a report from its WIT record. Unlike `TryFrom`, it keeps the bindings out of the public interface.
///
/// A released record cannot gain fields, so the report comes from the record's `json`, which has them all.
pub(crate) trait Lift<Wit>: Sized {
    fn lift(wit: Wit) -> Result<Self, Error>;
}

fn parse<Report: serde::de::DeserializeOwned>(json: &str) -> Result<Report, Error> {
    serde_json::from_str(json).map_err(|error| Error::from_runtime(error.into()))
}

macro_rules! lift_from_json {
    ($($name:ident)*) => {$(
        impl Lift<reports::$name> for $name {
            fn lift(wit: reports::$name) -> Result<Self, Error> {
                let report = parse(&wit.json)?;
                Ok(Self { json: wit.json, ..report })
            }
        }
    )*};
}

lift_from_json!(Detection Inventory LaunchVerdict Response Vetting);

impl Lift<reports::Readiness> for Readiness {
    fn lift(wit: reports::Readiness) -> Result<Self, Error> {
        let mut report: Self = parse(&wit.json)?;
        report.json = wit.json;
        report.detection.json = wit.detection.json;
        Ok(report)
    }
}
