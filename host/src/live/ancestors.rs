//! This process's ancestors, from the system's own interfaces.

use crate::Process;
use crate::grants::{MAX_ANCESTORS, MAX_ARGUMENT_BYTES};

/// `None` when not even the parent can be seen.
#[cfg(target_os = "linux")]
pub fn list() -> Option<Vec<Process>> {
    let mut pid = std::os::unix::process::parent_id();
    let mut ancestors = Vec::new();
    while pid != 0 && ancestors.len() < MAX_ANCESTORS as usize {
        let Some((process, parent)) = describe(pid) else {
            return (!ancestors.is_empty()).then_some(ancestors);
        };
        ancestors.push(process);
        pid = parent;
    }
    Some(ancestors)
}

/// The process and its parent's id.
#[cfg(target_os = "linux")]
fn describe(pid: u32) -> Option<(Process, u32)> {
    use std::io::Read;

    let read = |name: &str, limit: u64| {
        let mut bytes = Vec::with_capacity(1024);
        std::fs::File::open(format!("/proc/{pid}/{name}"))
            .ok()?
            .take(limit)
            .read_to_end(&mut bytes)
            .ok()?;
        Some(String::from_utf8_lossy(&bytes).into_owned())
    };
    // The line is `pid (name) state parent ...`, and the name may hold spaces and brackets.
    let stat = read("stat", 128)?;
    let (name, fields) = stat.split_once('(')?.1.rsplit_once(')')?;
    let parent = fields.split_whitespace().nth(1)?.parse().ok()?;
    let cmdline = read("cmdline", MAX_ARGUMENT_BYTES).unwrap_or_default();
    let argv = cmdline
        .trim_end_matches('\0')
        .split_terminator('\0')
        .map(String::from)
        .collect();
    Some((
        Process::new(
            name,
            argv,
            std::fs::read_link(format!("/proc/{pid}/cwd")).ok(),
        ),
        parent,
    ))
}

/// `None` when this process cannot be seen.
#[cfg(not(target_os = "linux"))]
pub fn list() -> Option<Vec<Process>> {
    use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System, UpdateKind};

    let mut system = System::new().ok()?;
    let wanted = ProcessRefreshKind::nothing()
        .with_cmd(UpdateKind::Always)
        .with_cwd(UpdateKind::Always);
    let mut describe = |pid| {
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, wanted);
        let process = system.process(pid)?;
        let mut bytes = 0;
        let argv = process.cmd().iter().take_while(|arg| {
            bytes += arg.len() as u64 + 1;
            bytes <= MAX_ARGUMENT_BYTES
        });
        let argv = argv.map(|arg| arg.to_string_lossy().into_owned()).collect();
        Some((
            Process::new(
                process.name().to_string_lossy(),
                argv,
                process.cwd().map(Into::into),
            ),
            process.parent(),
        ))
    };
    let this = describe(sysinfo::get_current_pid().ok()?)?;
    let line = std::iter::successors(Some(this), |(_, parent)| describe((*parent)?));
    Some(
        line.skip(1)
            .take(MAX_ANCESTORS as usize)
            .map(|(process, _)| process)
            .collect(),
    )
}
