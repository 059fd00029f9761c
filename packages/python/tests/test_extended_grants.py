"""The refusal and the grant of each import of `hostsense:extended`."""

import os
import select
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest

from hostsense import _imports
from hostsense._consent import Consent
from hostsense._files import DENIED, NOT_GRANTED
from hostsense._grants import LIMITS
from hostsense._values import Case, Err, Ok, Some, Utf8

ALL = 2**32 - 1
REFUSED = Err("not granted")
Write = Callable[..., str]


def interface(name: str, *args: str) -> dict[str, Callable[..., Any]]:
    return _imports.live(Consent.of_command_line(args))[f"extended/{name}"]


def content(data: bytes = b"contents") -> Ok:
    return Ok(Case("utf8", Utf8(data)))


def executable(path: str) -> str:
    os.chmod(path, 0o755)
    return path


def test_a_call_reads_one_session_record_in_chunks(write: Write) -> None:
    own, read = write("projects/app/own.jsonl"), interface("files", "check")["read-record"]
    assert read(write("diary.jsonl"), 0, ALL) == NOT_GRANTED
    assert (read(own, 3, ALL), read(own, 8, ALL)) == (content(b"tents"), content(b""))
    assert read(write("projects/app/other.jsonl"), 0, ALL) == NOT_GRANTED
    assert read(own, LIMITS["record_bytes"] + 1, ALL) == NOT_GRANTED
    os.truncate(own, 1 << 22)
    assert read(own, 8, ALL) == content(bytes(LIMITS["record_chunk_bytes"]))


def test_a_chunk_that_splits_a_character_keeps_its_bytes(write: Write) -> None:
    chunk = interface("files", "hook")["read-record"](write("own.jsonl", "é"), 0, 1)
    assert chunk == Ok(Case("latin1", Utf8("\xc3".encode())))


def test_a_hook_may_name_a_record_anywhere_but_no_other_file(write: Write, home: Path) -> None:
    read = interface("files", "--quiet", "hook")["read-record"]
    (home / "b.jsonl").symlink_to(write("diary.md"))
    assert read(write(".ssh/a.jsonl"), 0, ALL) == read(f"{home}/b.jsonl", 0, ALL) == NOT_GRANTED
    assert read(write("c.jsonl"), 0, ALL) == content()


@pytest.mark.parametrize(
    ("args", "result"),
    [("hook --deny record", DENIED), ("check --deny=fs", DENIED), ("record --deny env", content())],
)
def test_a_withheld_record_is_not_read(write: Write, args: str, result: object) -> None:
    assert interface("files", *args.split())["read-record"](write("projects/app/own.jsonl"), 0, ALL) == result


def test_only_a_key_file_is_read_for_its_keys(write: Write, home: Path) -> None:
    read = interface("files")["read-keys"]
    (home / "a.env").symlink_to(write(".ssh/id_rsa"))
    (home / ".env").symlink_to(write(".env.local"))
    assert read(write("notes.md"), ALL) == read(f"{home}/a.env", ALL) == NOT_GRANTED
    assert read(f"{home}/.env", ALL) == content()


def test_only_the_start_of_a_program_is_read(write: Write) -> None:
    read = interface("files")["read-program"]
    assert read(write("notes"), ALL) == read(executable(write(".envrc")), ALL) == NOT_GRANTED
    assert read(write("tool.cmd"), ALL) == content()
    assert read(executable(write("tool", "#" * 99999)), ALL) == content(b"#" * LIMITS["program_bytes"])


def test_the_pauses_of_a_call_share_one_allowance() -> None:
    assert list(map(interface("clock")["pause"], [1, ALL, 1])) == [True, True, False]


def test_a_command_runs_only_when_allowed_with_no_shell_and_no_input(write: Write, home: Path) -> None:
    script = '#!/bin/sh\n: >ran; read -r _ || echo "$1"; exit 3'
    tool, batch, folder = executable(write("app/tool", script)), executable(write("a.CMD", script)), f"{home}/app"
    run = interface("commands", "check", "--allow-run")["run"]
    assert interface("commands", "check", "--probe")["run"]([tool], folder) == REFUSED
    assert run(["./tool"], folder) == run([batch], folder) == run([], folder) == REFUSED
    assert not (home / "app/ran").exists()
    assert run([tool, "$HOME; *"], folder) == Ok({"code": Some(3), "output": "$HOME; *\n"})
    assert (home / "app/ran").exists()
    talked = run(["/bin/sh", "-c", "printf %999999s x"], folder)
    assert talked == Ok({"code": Some(0), "output": " " * LIMITS["run_output_bytes"]})


def test_a_command_that_hangs_is_ended_with_its_children(home: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setitem(LIMITS, "run_ms", 3000)
    os.mkfifo(home / "held")
    held = os.open(home / "held", os.O_RDONLY | os.O_NONBLOCK)
    argv = ["/bin/sh", "-c", "PATH=/usr/bin:/bin; sleep 600 3>held & echo started; wait"]
    assert interface("commands", "--allow-run")["run"](argv, str(home)) == Ok({"code": None, "output": "started\n"})
    # The FIFO ends only when the grandchild that holds it open is gone.
    select.select([held], [], [], 60)
    assert os.read(held, 1) == b""
    os.close(held)


def test_only_a_hook_keeps_markers_and_old_ones_go(home: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.delenv("XDG_CACHE_HOME")
    assert interface("markers", "check", "hook")["mark"]("said") is None
    hook = interface("markers", "--gate", "Bash", "hook")
    assert [hook["mark"](name) for name in ("", "../said", "x" * 129)] == [None] * 3
    answers = [hook[name]("said").value for name in ("is-marked", "mark", "mark", "is-marked")]
    assert answers == [False, True, False, True]
    (marker,) = home.rglob("said")
    os.utime(marker, (0, 0))
    assert (hook["mark"]("next"), hook["is-marked"]("said")) == (Some(True), Some(False))


def test_nothing_is_packed(home: Path) -> None:
    packing = interface("packing", "pack", str(home))
    assert packing["own-program"]() is None
    assert packing["write-file"](f"{home}/SKILL.md", [], False) == REFUSED
