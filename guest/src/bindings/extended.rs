//! The imports that only the extended world has.

pub use super::hostsense::extended::{clock, commands, files, markers, packing, processes};

use super::hostsense::detect::fs::Refusal;
use files::Content;

/// Stands in for `fs.read`.
pub fn read(path: &str, limit: u32) -> Result<Vec<u8>, Refusal> {
    files::read(path, limit).map(bytes)
}

/// Stands in for `caller.read-input`.
pub fn read_input(path: &str, limit: u32) -> Result<Vec<u8>, String> {
    files::read_input(path, limit).map(bytes)
}

pub fn bytes(content: Content) -> Vec<u8> {
    match content {
        Content::Bytes(bytes) => bytes,
        Content::Utf8(text) => text.into_bytes(),
        Content::Latin1(text) => text.chars().map(|character| character as u8).collect(),
    }
}
