//! Files that the caller names, which no snapshot stands in for.

use super::host::Host;
use crate::{data, text};

/// A text file that the caller named. The error is a cause, to follow the path.
pub fn read_text(host: &dyn Host, path: &str, limit: usize) -> std::result::Result<String, String> {
    let bytes = host
        .read_input(path, limit.min(data::MAX_INPUT_BYTES) + 1)
        .map_err(|cause| format!("cannot be read: {cause}"))?;
    if bytes.len() > limit {
        return Err(format!("is larger than the limit of {} KiB", limit >> 10));
    }
    text::decode(&bytes).ok_or("is not text".into())
}
