//! What the `hostsense` binary needs from the library. Not part of the stable interface.

use std::sync::Arc;

pub use crate::bindings::exports::hostsense::detect::command::{Handoff, Outcome};
use crate::grants::Consent;
pub use crate::grants::{EXPORTS_VARIABLE, MAX_INPUT_BYTES, may_be_command};
use crate::sandbox::Sandbox;
use crate::{Error, Live};

/// Runs a command line against the live machine.
pub fn run(args: &[String], styled: bool) -> Result<Outcome, Error> {
    let consent = Consent::of_command_line(args);
    let sandbox = Sandbox::new(Arc::new(Live));
    sandbox.call(consent, |guest, store| {
        guest
            .hostsense_detect_command()
            .call_run(store, args, styled)
    })
}
