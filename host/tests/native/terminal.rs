//! Menus on a real pseudo-terminal. Standard input is a pipe that would answer wrongly if it were read.

#![allow(unsafe_code)]

use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::{AsRawFd, FromRawFd};
use std::os::unix::process::CommandExt;
use std::process::{Child, Stdio};
use std::ptr::null_mut;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::termios::{LocalModes, OptionalActions, tcgetattr, tcsetattr};

use crate::support::{Ran, Scratch};

const ASK: [&str; 6] = [
    "ask",
    "Which store?",
    "--option",
    "notion=Notion",
    "--option",
    "sqlite=SQLite: A local file",
];

struct Terminal {
    keyboard: File,
    device: File,
    screen: String,
}

impl Terminal {
    fn open() -> Self {
        let (mut keyboard, mut device) = (0, 0);
        // SAFETY: `openpty` fills both descriptors, which nothing else owns.
        unsafe {
            assert_eq!(
                libc::openpty(
                    &mut keyboard,
                    &mut device,
                    null_mut(),
                    null_mut(),
                    null_mut()
                ),
                0
            );
            Self {
                keyboard: File::from_raw_fd(keyboard),
                device: File::from_raw_fd(device),
                screen: String::new(),
            }
        }
    }

    fn start(&self, scratch: &Scratch, args: &[&str], stdout: Stdio) -> Child {
        let (mut command, device) = (scratch.command(args), self.device.as_raw_fd());
        // SAFETY: `ioctl` is safe to call between fork and exec, and the command has left its session by then.
        unsafe {
            command.pre_exec(move || {
                libc::ioctl(device, libc::TIOCSCTTY as _, 0);
                Ok(())
            })
        };
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(stdout)
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let _ = child.stdin.as_mut().unwrap().write_all(b"1\n");
        child
    }

    fn wait_for(&mut self, text: &str, times: usize) {
        while self.screen.matches(text).count() < times {
            let patience = Timespec {
                tv_sec: 120,
                tv_nsec: 0,
            };
            let ready = poll(
                &mut [PollFd::new(&self.keyboard, PollFlags::IN)],
                Some(&patience),
            )
            .unwrap();
            assert_eq!(ready, 1, "no {text:?} on the screen:\n{}", self.screen);
            let mut buffer = [0; 4096];
            let count = self.keyboard.read(&mut buffer).unwrap();
            self.screen += &String::from_utf8_lossy(&buffer[..count]);
        }
    }

    /// Types each entry at a prompt of its own.
    fn converse(&mut self, scratch: &Scratch, args: &[&str], entries: &[&str]) -> Ran {
        let child = self.start(scratch, args, Stdio::piped());
        for (index, entry) in entries.iter().enumerate() {
            self.wait_for("Choose 1-", index + 1);
            self.keyboard.write_all(entry.as_bytes()).unwrap();
        }
        child.wait_with_output().unwrap().into()
    }
}

#[test]
fn a_menu_survives_wrong_entries() {
    let mut terminal = Terminal::open();
    let ran = terminal.converse(
        &Scratch::new(),
        &ASK,
        &["9\n", "\n", "0\n", "nonsense\n", "2\n"],
    );
    assert_eq!((ran.code, ran.stdout.as_str()), (0, "sqlite\n"));
    assert!(
        terminal.screen.contains("  2) SQLite  A local file"),
        "{}",
        terminal.screen
    );
}

#[test]
fn a_name_or_a_bare_enter_chooses() {
    assert_eq!(
        Terminal::open()
            .converse(&Scratch::new(), &ASK, &[" SQLITE \n"])
            .stdout,
        "sqlite\n"
    );
    let with_default = [&ASK[..], &["--default", "sqlite"]].concat();
    assert_eq!(
        Terminal::open()
            .converse(&Scratch::new(), &with_default, &["\n"])
            .stdout,
        "sqlite\n"
    );
}

#[test]
fn end_of_input_takes_the_default_or_says_so() {
    Terminal::open()
        .converse(&Scratch::new(), &ASK, &["\x04"])
        .says(3, &["--answer choice=ID"]);
    let with_default = [&ASK[..], &["--default", "sqlite"]].concat();
    assert_eq!(
        Terminal::open()
            .converse(&Scratch::new(), &with_default, &["\x04"])
            .stdout,
        "sqlite\n"
    );
}

#[test]
fn ctrl_c_never_takes_the_default_and_restores_the_terminal() {
    let mut terminal = Terminal::open();
    let with_default = [&ASK[..], &["--default", "sqlite"]].concat();
    terminal
        .converse(&Scratch::new(), &with_default, &["2\x03"])
        .says(3, &["No answer was given"]);
    assert!(
        tcgetattr(&terminal.keyboard)
            .unwrap()
            .local_modes
            .contains(LocalModes::ISIG)
    );
}

#[test]
fn a_provider_conflict_is_asked_directly() {
    let scratch = Scratch::new();
    scratch.install("waggle-notion", "notion-provider");
    scratch.install("waggle-sqlite", "sqlite-provider");
    Terminal::open()
        .converse(&scratch, &["check", "waggle"], &["2\n"])
        .says(0, &["waggle-sqlite:sqlite-provider"]);
}

#[test]
fn recovery_shows_all_six_choices() {
    let mut terminal = Terminal::open();
    let args = [
        "recover",
        "--step",
        "build",
        "--error",
        "no \x1b[2J module",
        "--previous-fix",
        "reinstall",
    ];
    assert_eq!(
        terminal.converse(&Scratch::new(), &args, &["6\n"]).stdout,
        "abort\n"
    );
    assert!(
        terminal.screen.contains("Already tried: reinstall")
            && terminal.screen.contains("(recommended)")
    );
    assert!(!terminal.screen.contains('\x1b'));
}

#[test]
fn nothing_prompts_under_an_agent_unless_forced() {
    let scratch = Scratch::new().env("CURSOR_AGENT", "1");
    Terminal::open()
        .converse(&scratch, &ASK, &[])
        .says(3, &["AskUserQuestion"]);
    assert_eq!(
        Terminal::open()
            .converse(&scratch, &[&ASK[..], &["--terminal"]].concat(), &["2\n"])
            .stdout,
        "sqlite\n"
    );
}

#[test]
fn json_and_no_input_never_prompt() {
    for flag in ["--json", "--no-input"] {
        Terminal::open()
            .converse(&Scratch::new(), &[&ASK[..], &[flag]].concat(), &[])
            .says(3, &["Which store?"]);
    }
}

#[test]
fn a_terminal_that_a_full_screen_program_owns_is_left_alone() {
    let mut terminal = Terminal::open();
    let mut modes = tcgetattr(&terminal.device).unwrap();
    modes.make_raw();
    tcsetattr(&terminal.device, OptionalActions::Now, &modes).unwrap();
    terminal
        .converse(&Scratch::new(), &ASK, &[])
        .says(3, &["Nobody can be asked"]);
}

#[test]
fn a_terminal_gets_colour_unless_it_is_declined() {
    for (scratch, coloured) in [
        (Scratch::new(), true),
        (Scratch::new().env("NO_COLOR", "1"), false),
        (Scratch::new().env("TERM", "dumb"), false),
    ] {
        let mut terminal = Terminal::open();
        let mut child = terminal.start(&scratch, &[], terminal.device.try_clone().unwrap().into());
        terminal.wait_for("prompt the user directly", 1);
        assert!(child.wait().unwrap().success());
        assert_eq!(
            terminal.screen.contains("\x1b["),
            coloured,
            "{}",
            terminal.screen
        );
    }
}
