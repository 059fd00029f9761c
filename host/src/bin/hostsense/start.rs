//! A quicker start on Linux with glibc. Together these save about a seventh of a whole `detect`.

#![allow(unsafe_code)]

use std::ffi::c_int;
use std::io::{self, Write};

// With the unwinder linked in, there is one shared library less to load.
#[link(name = "gcc_eh", kind = "static", modifiers = "-bundle")]
unsafe extern "C" {}

/// In place of Rust's entry point, which reads /proc/self/maps so that it can name a stack overflow.
#[unsafe(no_mangle)]
extern "C" fn main() -> c_int {
    // SAFETY: ignoring a signal installs no handler. A closed pipe is then an error, as under Rust's own entry point.
    unsafe { libc::signal(libc::SIGPIPE, libc::SIG_IGN) };
    let code = super::answer();
    let _ = io::stdout().flush();
    code.into()
}
