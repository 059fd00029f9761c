//! Tests of the real binary and library, and so of the real component. One crate, so that wasmtime is linked once.

#![cfg(all(unix, feature = "cli"))]

mod asking;
mod cases;
mod compatibility;
mod hook;
mod library;
mod limits;
mod output;
mod processes;
mod profiles;
mod recording;
mod saved_files;
mod security;
mod spawn;
mod support;
mod terminal;
mod vet;
