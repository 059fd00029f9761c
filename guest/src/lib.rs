//! Every decision that hostsense makes.
//!
//! Built for WebAssembly, this crate is the component. Built natively, it is the same logic over any [`host::Host`],
//! which is how it is tested and fuzzed: [`cli::run`] takes a command line, and [`api`] has the typed calls.

#![cfg_attr(target_family = "wasm", no_std)]

extern crate alloc;

pub mod api;
mod ask;
#[cfg(target_family = "wasm")]
mod bindings;
mod check;
pub mod cli;
pub mod data;
mod detect;
pub mod error;
mod facts;
pub mod host;
pub mod parse;
mod plugins;
mod profile;
mod project;
mod render;
pub mod report;
mod secrets;
mod spawn;
mod text;
mod vet;
mod world;

/// What `std`'s prelude would give, and the two maps.
mod prelude {
    pub use alloc::boxed::Box;
    pub use alloc::collections::{BTreeMap, BTreeSet};
    pub use alloc::string::{String, ToString};
    pub use alloc::vec::Vec;
    pub use alloc::{format, vec};
}
