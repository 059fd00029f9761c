//! The only place that starts a program.

use std::io::{self, Read};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use crate::bindings::caller::Probed;
use crate::grants::MAX_PROBE_MS;

const OUTPUT_BYTES: u64 = 4096;

pub fn run(program: &str, args: &[String]) -> io::Result<Probed> {
    let mut command = Command::new(program);
    command
        .args(args)
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let mut child = command.spawn()?;

    let (sender, output) = mpsc::channel();
    if let Some(mut stdout) = child.stdout.take() {
        thread::spawn(move || {
            let mut bytes = Vec::new();
            let _ = stdout.by_ref().take(OUTPUT_BYTES).read_to_end(&mut bytes);
            let _ = sender.send(bytes);
            // Keep the pipe open, or a talkative program would die of it.
            let _ = io::copy(&mut stdout, &mut io::sink());
        });
    }

    let deadline = Instant::now() + Duration::from_millis(MAX_PROBE_MS);
    while child.try_wait()?.is_none() && Instant::now() < deadline {
        thread::sleep(Duration::from_millis(5));
    }
    kill_with_children(&mut child);
    let code = child.wait()?.code();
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
