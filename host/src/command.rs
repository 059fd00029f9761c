//! What the `hostsense` binary needs from the library. Not part of the stable interface.

use std::sync::Arc;

pub use crate::bindings::exports::hostsense::detect::command::{Handoff, Outcome};
use crate::caller::Consent;
pub use crate::grants::{EXPORTS_VARIABLE, MAX_INPUT_BYTES};
use crate::sandbox::Sandbox;
use crate::{Error, Live, grants};

/// Runs a command line against the live machine.
pub fn run(args: &[String], styled: bool) -> Result<Outcome, Error> {
    let consent = Consent {
        inputs: grants::named_inputs(args),
        probe: args.iter().any(|arg| arg == "--probe"),
    };
    let sandbox = Sandbox::new(Arc::new(Live));
    sandbox.call(consent, |guest, store| {
        guest
            .hostsense_detect_command()
            .call_run(store, args, styled)
    })
}
