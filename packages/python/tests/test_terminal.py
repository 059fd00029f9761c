"""Menus on a real pseudo-terminal."""

import fcntl
import os
import select
import subprocess
import sys
import termios
import tty

import pytest

HANG_SECONDS = 120
MENU = ["-m", "hostsense", "ask", "Which?", "--option", "red=Red", "--option", "blue=Blue", "--deny", "process"]
LIBRARY = """
import hostsense, sys
options = {"prompting": sys.argv[1]} if sys.argv[1:] else {}
response = hostsense.ask("Which?", {"red": "Red", "blue": "Blue"}, deny=["process"], **options)
print(response["status"], response["answer"], repr(sys.stdin.read()))
"""


class Terminal:
    """The controlling terminal of one Python process, whose standard streams are pipes."""

    def __init__(self):
        self.master, self.slave = os.openpty()
        self.process = None

    def start(self, *args):
        self.modes = termios.tcgetattr(self.slave)
        self.process = subprocess.Popen(
            [sys.executable, *args],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(self.slave, termios.TIOCSCTTY, 0),
        )

    def answer(self, keys):
        """Waits for a prompt, which is an unfinished line, then types. Returns what was shown."""
        shown = b""
        while not shown.endswith(b": "):
            assert select.select([self.master], [], [], HANG_SECONDS)[0], shown
            shown += os.read(self.master, 4096)
        os.write(self.master, keys)
        return shown.decode()

    def finish(self):
        stdout, _ = self.process.communicate("protocol", timeout=HANG_SECONDS)
        assert termios.tcgetattr(self.slave) == self.modes
        return self.process.returncode, stdout.strip()

    def is_blank(self):
        return not select.select([self.master], [], [], 0)[0]


@pytest.fixture
def terminal():
    terminal = Terminal()
    yield terminal
    terminal.process.kill()
    os.close(terminal.master)
    os.close(terminal.slave)


def test_a_menu_survives_a_wrong_entry(terminal):
    terminal.start(*MENU)
    assert "Blue" in terminal.answer(b"9\n")
    terminal.answer(b"2\n")
    code, stdout = terminal.finish()
    assert code == 0 and "blue" in stdout


@pytest.mark.parametrize("keys", [b"\x04", b"\x03", b"1\x03"], ids=["end-of-input", "ctrl-c", "ctrl-c-after-typing"])
def test_a_cancelled_menu_chooses_nothing_and_spares_the_caller(terminal, keys):
    terminal.start("-c", LIBRARY, "auto")
    terminal.answer(keys)
    code, stdout = terminal.finish()
    assert code == 0 and stdout.endswith("None 'protocol'")


def test_the_library_returns_a_question_unless_told_to_prompt(terminal):
    terminal.start("-c", LIBRARY)
    assert terminal.finish() == (0, "needs-input None 'protocol'")
    assert terminal.is_blank()


def test_the_library_prompts_when_told_to_and_leaves_standard_input_alone(terminal):
    terminal.start("-c", LIBRARY, "auto")
    terminal.answer(b"1\n")
    assert terminal.finish() == (0, "answered red 'protocol'")


def test_a_terminal_that_a_full_screen_program_keeps_raw_is_left_alone(terminal):
    tty.setraw(terminal.slave)
    terminal.start(*MENU)
    assert (terminal.finish()[0], terminal.is_blank()) == (3, True)


def test_a_background_job_does_not_prompt(terminal):
    background = "import os, subprocess, sys; sys.exit(subprocess.call(sys.argv[1:], preexec_fn=os.setpgrp))"
    terminal.start("-c", background, sys.executable, *MENU)
    assert (terminal.finish()[0], terminal.is_blank()) == (3, True)
