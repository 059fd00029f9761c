//! The report of `vet`.

use serde::Serialize;
use serde_json::Value;
use traversable::TraversableMut;

use super::Warning;

/// Whether an integration's result may be used.
#[derive(Clone, Serialize, TraversableMut)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Vetting {
    /// The version of this report's format.
    pub schema: u32,
    /// The integration's id.
    pub integration: String,
    /// Whether the result passed the profile's rules.
    pub accepted: bool,
    /// What to use when it did not.
    #[traverse(skip)]
    pub fallback: String,
    /// Why it did not. Given only with `request.explain`.
    pub reason: Option<String>,
    /// Search results without duplicates, as a list.
    #[traverse(skip)]
    pub results: Option<Value>,
    /// How many results were dropped.
    pub duplicates: u32,
    /// What was skipped or assumed on the way.
    pub warnings: Vec<Warning>,
}
