//! The imports of `hostsense:extended`. WASI starts no programs, and this provider writes no files.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{LazyLock, Mutex};
use std::time::Duration;

use crate::bindings::exports::hostsense::extended::files::Content;
use crate::bindings::exports::hostsense::extended::{
    clock, commands, files, markers, packing, processes,
};
use crate::files::read_if;
use crate::fs::Refusal;
use crate::grants::{self, Records};
use crate::{CONSENT, Provider, caller, fs};

// An instance serves one export call, so these are that call's.
static RECORDS: LazyLock<Mutex<Records>> = LazyLock::new(|| Mutex::new(CONSENT.records.clone()));
static PAUSE_LEFT_MS: AtomicU64 = AtomicU64::new(grants::MAX_PAUSE_MS);

impl files::Guest for Provider {
    fn read(path: String, limit: u32) -> Result<Content, Refusal> {
        <Self as fs::Guest>::read(path, limit).map(Content::Bytes)
    }

    fn read_input(path: String, limit: u32) -> Result<Content, String> {
        <Self as caller::Guest>::read_input(path, limit).map(Content::Bytes)
    }

    fn read_record(path: String, offset: u64, limit: u32) -> Result<Content, Refusal> {
        let mut records = RECORDS.lock().map_err(|_| Refusal::Denied)?;
        if *records == Records::Withheld {
            return Err(Refusal::Denied);
        }
        let limit = grants::MAX_RECORD_CHUNK_BYTES.min(limit.into());
        read_if(&path, offset, limit, |path, real| {
            records.admit(path, real, offset)
        })
        .map(Content::Bytes)
    }

    fn read_keys(path: String, limit: u32) -> Result<Content, Refusal> {
        let limit = (grants::MAX_FILE_BYTES + 1).min(limit.into());
        read_if(&path, 0, limit, grants::may_read_keys).map(Content::Bytes)
    }

    fn read_program(path: String, limit: u32) -> Result<Content, Refusal> {
        let limit = grants::MAX_PROGRAM_BYTES.min(limit.into());
        read_if(&path, 0, limit, |path, real| {
            grants::may_read_program(path, real, None)
        })
        .map(Content::Bytes)
    }
}

impl clock::Guest for Provider {
    fn pause(millis: u32) -> bool {
        let left = PAUSE_LEFT_MS.load(Ordering::Relaxed);
        if left == 0 {
            return false;
        }
        let millis = u64::from(millis).clamp(1, left);
        PAUSE_LEFT_MS.store(left - millis, Ordering::Relaxed);
        std::thread::sleep(Duration::from_millis(millis));
        true
    }
}

impl processes::Guest for Provider {
    fn are_slow() -> bool {
        false
    }
}

impl commands::Guest for Provider {
    fn run(_argv: Vec<String>, _cwd: String) -> Result<caller::Probed, String> {
        Err("WASI cannot start a program".into())
    }
}

impl markers::Guest for Provider {
    fn mark(_name: String) -> Option<bool> {
        None
    }

    fn is_marked(_name: String) -> Option<bool> {
        None
    }
}

impl packing::Guest for Provider {
    fn own_program() -> Option<packing::Program> {
        None
    }

    fn write_file(_path: String, _bytes: Vec<u8>, _executable: bool) -> Result<(), String> {
        Err("not granted".into())
    }
}
