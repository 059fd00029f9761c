//! Arguments, split at the byte 0x1f. What follows a NUL is the contents of any file that they name, which reaches
//! contexts, hook input, menu replies, and the figures and search results of `vet`.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut parts = bytes.splitn(2, |&byte| byte == 0);
    let line = String::from_utf8_lossy(parts.next().unwrap_or_default());
    hostsense_fuzz::run(line.split('\x1f'), parts.next().unwrap_or_default());
});
