//! The only place that starts a program.

use std::io::{self, Read};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use crate::bindings::caller::Probed;

#[cfg(windows)]
const CREATE_SUSPENDED: u32 = 4;

/// Gives the program no input, and ends it and its children when it exits or `millis` have passed.
pub fn run(command: &mut Command, millis: u64, output_bytes: u64) -> io::Result<Probed> {
    command
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(command, CREATE_SUSPENDED);
    let mut child = command.spawn()?;
    #[cfg(windows)]
    let job = confine(&child).inspect_err(|_| drop(child.kill()))?;

    let (sender, output) = mpsc::channel();
    if let Some(mut stdout) = child.stdout.take() {
        thread::spawn(move || {
            let mut bytes = Vec::new();
            let _ = stdout.by_ref().take(output_bytes).read_to_end(&mut bytes);
            let _ = sender.send(bytes);
            // Keep the pipe open, or a talkative program would die of it.
            let _ = io::copy(&mut stdout, &mut io::sink());
        });
    }

    let deadline = Instant::now() + Duration::from_millis(millis);
    while child.try_wait()?.is_none() && Instant::now() < deadline {
        thread::sleep(Duration::from_millis(5));
    }
    let is_late = child.try_wait()?.is_none();
    kill_with_children(&mut child);
    #[cfg(windows)]
    drop(job);
    // Windows gives a killed program an exit code too.
    let code = child.wait()?.code().filter(|_| !is_late);
    let output = output
        .recv_timeout(Duration::from_secs(1))
        .unwrap_or_default();
    Ok(Probed {
        code,
        output: String::from_utf8_lossy(&output).into_owned(),
    })
}

fn kill_with_children(child: &mut Child) {
    #[cfg(unix)]
    let _ = rustix::process::kill_process_group(
        rustix::process::Pid::from_child(child),
        rustix::process::Signal::KILL,
    );
    let _ = child.kill();
}

/// Windows ends every process of a job when the job is dropped. The child is suspended until it is in the job, so that it
/// starts nothing outside it.
#[cfg(windows)]
#[allow(unsafe_code)]
fn confine(child: &Child) -> io::Result<win32job::Job> {
    use std::os::windows::io::{AsRawHandle, RawHandle};

    #[link(name = "ntdll")]
    unsafe extern "system" {
        fn NtResumeProcess(process: RawHandle) -> i32;
    }

    let mut limits = win32job::ExtendedLimitInfo::new();
    let job = win32job::Job::create_with_limit_info(limits.limit_kill_on_job_close())?;
    job.assign_process(child.as_raw_handle() as isize)?;
    // SAFETY: the handle is open for as long as `child` is borrowed.
    match unsafe { NtResumeProcess(child.as_raw_handle()) } {
        0.. => Ok(job),
        _ => Err(io::Error::other("it could not be resumed")),
    }
}
