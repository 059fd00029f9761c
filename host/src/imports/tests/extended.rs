//! The refusal and the grant of each import of `hostsense:extended`.

#![cfg(unix)]

use std::fs::{self, File, Permissions};
use std::io::Read;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::process::Command;
use std::time::SystemTime;

use super::{command_line, file, imports, strings, text};
use crate::bindings::clock::Host as _;
use crate::bindings::commands::Host as _;
use crate::bindings::files::{Content, Host as _};
use crate::bindings::fs::Refusal;
use crate::bindings::markers::Host as _;
use crate::bindings::packing::Host as _;
use crate::caller::program;
use crate::grants::{self, Consent};

const ALL: u32 = u32::MAX;

fn bytes<E>(read: Result<Content, E>) -> Result<Vec<u8>, E> {
    read.map(|content| match content {
        Content::Bytes(bytes) => bytes,
        _ => panic!("this host gives bytes"),
    })
}

fn script(folder: &Path, name: &str, body: &str) -> String {
    let path = folder.join(name);
    fs::write(&path, format!("#!/bin/sh\n{body}\n")).unwrap();
    fs::set_permissions(&path, Permissions::from_mode(0o755)).unwrap();
    text(path)
}

fn link(folder: &Path, name: &str, target: &str) -> String {
    symlink(file(folder, target), folder.join(name)).unwrap();
    text(folder.join(name))
}

#[test]
fn a_call_reads_one_session_record_in_chunks() {
    let scratch = tempfile::tempdir().unwrap();
    let own = file(scratch.path(), "projects/app/own.jsonl");
    let other = file(scratch.path(), "projects/app/other.jsonl");
    let elsewhere = file(scratch.path(), "diary.jsonl");
    let mut host = command_line(&["check"]);
    let mut read = |path: &str, offset| bytes(host.read_record(path.into(), offset, ALL));

    assert_eq!(read(&elsewhere, 0), Err(Refusal::NotGranted));
    assert_eq!(read(&own, 3).unwrap(), b"tents");
    assert_eq!(read(&own, 8).unwrap(), b"");
    assert_eq!(read(&other, 0), Err(Refusal::NotGranted));
    assert_eq!(
        read(&own, grants::MAX_RECORD_BYTES + 1),
        Err(Refusal::NotGranted)
    );
    File::create(&own).unwrap().set_len(1 << 22).unwrap();
    assert_eq!(
        read(&own, 0).unwrap().len() as u64,
        grants::MAX_RECORD_CHUNK_BYTES
    );
}

#[test]
fn a_hook_may_name_a_record_anywhere_but_no_other_file() {
    let scratch = tempfile::tempdir().unwrap();
    let read = |path| bytes(command_line(&["--quiet", "hook"]).read_record(path, 0, ALL));
    assert_eq!(
        read(file(scratch.path(), ".ssh/a.jsonl")),
        Err(Refusal::NotGranted)
    );
    assert_eq!(
        read(link(scratch.path(), "b.jsonl", "diary.md")),
        Err(Refusal::NotGranted)
    );
    assert_eq!(read(file(scratch.path(), "c.jsonl")).unwrap(), b"contents");
}

#[test]
fn a_withheld_record_is_not_read() {
    let scratch = tempfile::tempdir().unwrap();
    let record = file(scratch.path(), "projects/app/own.jsonl");
    let read = |args: &[&str]| bytes(command_line(args).read_record(record.clone(), 0, ALL));
    assert_eq!(read(&["hook", "--deny", "record"]), Err(Refusal::Denied));
    assert_eq!(read(&["check", "--deny=fs"]), Err(Refusal::Denied));
    assert!(read(&["record", "--deny", "env"]).is_ok());
}

#[test]
fn only_a_key_file_is_read_for_its_keys() {
    let scratch = tempfile::tempdir().unwrap();
    let read = |path| bytes(command_line(&[]).read_keys(path, ALL));
    assert_eq!(
        read(file(scratch.path(), "notes.md")),
        Err(Refusal::NotGranted)
    );
    assert_eq!(
        read(link(scratch.path(), "a.env", ".ssh/id_rsa")),
        Err(Refusal::NotGranted)
    );
    assert_eq!(
        read(link(scratch.path(), ".env", ".env.local")).unwrap(),
        b"contents"
    );
}

#[test]
fn only_the_start_of_a_program_is_read() {
    let scratch = tempfile::tempdir().unwrap();
    let read = |path| bytes(command_line(&[]).read_program(path, ALL));
    assert_eq!(
        read(file(scratch.path(), "notes")),
        Err(Refusal::NotGranted)
    );
    assert_eq!(
        read(script(scratch.path(), ".envrc", "")),
        Err(Refusal::NotGranted)
    );
    assert_eq!(read(file(scratch.path(), "tool.cmd")).unwrap(), b"contents");
    let long = script(scratch.path(), "tool", &"#".repeat(1 << 16));
    assert_eq!(read(long).unwrap().len() as u64, grants::MAX_PROGRAM_BYTES);
}

#[test]
fn the_pauses_of_a_call_share_one_allowance() {
    let mut host = command_line(&[]);
    assert_eq!(
        [1, ALL, 1].map(|millis| host.pause(millis)),
        [true, true, false]
    );
}

#[test]
fn a_command_runs_only_when_allowed_with_no_shell_and_no_input() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    let run = |flag, argv: &[&str]| {
        let ran = command_line(&["check", flag]).run(strings(argv), text(folder.into()));
        ran.map(|ran| (ran.code, ran.output))
    };
    let body = r#": >ran; read -r _ || echo "$1"; exit 3"#;
    let argv = ["/bin/sh", "-c", body, "tool", "$HOME; *"];
    let refused = Err("not granted".into());

    assert_eq!(run("--probe", &argv), refused);
    assert_eq!(run("--allow-run", &["sh", "-c", body]), refused);
    assert_eq!(
        run("--allow-run", &[&script(folder, "tool.CMD", body)]),
        refused
    );
    assert_eq!(run("--allow-run", &[]), refused);
    assert!(!folder.join("ran").exists());
    assert_eq!(
        run("--allow-run", &argv),
        Ok((Some(3), "$HOME; *\n".into()))
    );
    assert!(folder.join("ran").exists());

    let (code, output) = run("--allow-run", &["/bin/sh", "-c", "printf %999999s x"]).unwrap();
    assert_eq!(
        (code, output.len() as u64),
        (Some(0), grants::MAX_RUN_OUTPUT_BYTES)
    );
}

#[test]
fn a_command_that_hangs_is_ended_with_its_children() {
    let scratch = tempfile::tempdir().unwrap();
    let held = scratch.path().join("held");
    assert!(
        Command::new("mkfifo")
            .arg(&held)
            .status()
            .unwrap()
            .success()
    );
    let mut command = Command::new("/bin/sh");
    command
        .args(["-c", r#"(echo held; exec sleep 9999) >"$0" & wait"#])
        .arg(&held);
    // The FIFO ends only when the grandchild that holds it open is gone.
    let reader = std::thread::spawn(move || {
        let mut said = String::new();
        File::open(held).unwrap().read_to_string(&mut said).unwrap();
        said
    });
    assert_eq!(program::run(&mut command, 3000, 99).unwrap().code, None);
    assert_eq!(reader.join().unwrap(), "held\n");
}

#[test]
fn only_a_hook_keeps_markers_and_old_ones_go() {
    struct Cache(String);
    impl crate::Capabilities for Cache {
        fn var(&self, name: &str) -> Result<Option<String>, crate::Refusal> {
            Ok((name == "XDG_CACHE_HOME").then(|| self.0.clone()))
        }
    }
    let scratch = tempfile::tempdir().unwrap();
    let host = |args: &[&str]| {
        let consent = Consent::of_command_line(&strings(args));
        imports(Cache(text(scratch.path().into())), consent)
    };
    assert_eq!(host(&["check", "hook"]).mark("said".into()), None);
    let mut hook = host(&["--gate", "Bash", "hook"]);
    for name in ["", "../said", &"x".repeat(129)] {
        assert_eq!(hook.mark(name.into()), None);
    }
    assert_eq!(hook.is_marked("said".into()), Some(false));
    assert_eq!(hook.mark("said".into()), Some(true));
    assert_eq!(hook.mark("said".into()), Some(false));
    assert_eq!(hook.is_marked("said".into()), Some(true));

    let marker = File::open(scratch.path().join("hostsense/markers/said")).unwrap();
    marker.set_modified(SystemTime::UNIX_EPOCH).unwrap();
    assert_eq!(hook.mark("next".into()), Some(true));
    assert_eq!(hook.is_marked("said".into()), Some(false));
}

#[test]
fn only_pack_writes_and_only_into_the_skill() {
    let scratch = tempfile::tempdir().unwrap();
    let skill = text(scratch.path().join("skill"));
    let write = |command, below: &str| {
        command_line(&[command, &skill]).write_file(format!("{skill}/{below}"), b"new".into(), true)
    };
    assert_eq!(write("check", "SKILL.md"), Err("not granted".into()));
    for below in [
        "notes.md",
        "../SKILL.md",
        "scripts/..",
        "scripts/a/b",
        r"scripts/..\a",
    ] {
        assert_eq!(write("pack", below), Err("not granted".into()), "{below}");
    }
    assert!(!Path::new(&skill).exists());
    assert!(command_line(&["check"]).own_program().is_none());

    let mut pack = command_line(&["pack", &skill]);
    assert!(pack.own_program().unwrap().name.starts_with("hostsense-"));
    for below in ["SKILL.md", "scripts/tool", "scripts/tool"] {
        assert_eq!(write("pack", below), Ok(()));
        let path = format!("{skill}/{below}");
        assert_ne!(fs::metadata(&path).unwrap().permissions().mode() & 0o100, 0);
        assert_eq!(bytes(pack.read_input(path, ALL)).unwrap(), b"new");
    }
    let unnamed = file(Path::new(&skill), "notes.md");
    assert_eq!(
        bytes(pack.read_input(unnamed, ALL)),
        Err("not granted".into())
    );
}
