"""Asks the imports directly for what the component never would: the refusal, and the grant beside it."""

import os
import select
import shutil
import subprocess
import sys

import pytest

from hostsense import _ancestors, _imports
from hostsense._caller import Caller
from hostsense._consent import Consent
from hostsense._files import NOT_GRANTED, UNREADABLE, Files
from hostsense._grants import LIMITS, may_read
from hostsense._values import Case, Err, Ok, Some

REFUSED = Err("not granted")
ALL = 2**32 - 1


@pytest.fixture
def files(home):
    """Confined to the folder `project`."""
    (home / "project").mkdir()
    files = Files(Consent())
    files.confine([str(home / "missing"), str(home / "project")])
    return files


@pytest.fixture
def env():
    return _imports.live(Consent())["detect/env"]


@pytest.mark.parametrize("name", ["ANTHROPIC_API_KEY", "turso_auth_token", "DB-PASS", "AWS_ACCESS_KEY_ID", "apiKey"])
def test_a_secret_variable_is_given_by_presence_only(env, monkeypatch, name):
    assert (env["get"]([name]), env["is-set"](name)) == ([Case("unset")], Some(False))
    monkeypatch.setenv(name, "value")
    assert (env["get"]([name]), env["is-set"](name)) == ([Case("denied")], Some(True))
    monkeypatch.setenv(name, "")
    assert env["is-set"](name) == Some(False)


@pytest.mark.parametrize("name", ["PATH", "PWD", "GIT_AUTHOR_NAME"])
def test_another_variable_is_given_as_text(env, monkeypatch, name):
    monkeypatch.setenv(name, os.fsdecode(b"caf\xe9"))
    assert env["get"]([name, "", "A=B", "\0"]) == [Case("text", "caf\ufffd"), *[Case("unset")] * 3]


def test_only_manifests_are_read_outside_the_first_confinement(files, home, write):
    inside, outside = write("project/notes.md"), write("project-2/notes.md")
    assert Files(Consent()).read(inside, ALL) == NOT_GRANTED
    files.confine([str(home)])
    assert files.read(inside, ALL) == Ok(b"contents")
    assert files.read(outside, ALL) == NOT_GRANTED
    assert files.read(f"{home}/project/../project-2/notes.md", ALL) == NOT_GRANTED
    assert files.read(write("plugin/SKILL.md"), ALL) == Ok(b"contents")


@pytest.mark.parametrize("name", [".env", ".ENV.local", ".claude/.credentials.json", ".ssh/settings.json", "a\nb.pem"])
def test_a_credential_file_is_seen_but_never_read(files, write, name):
    path = write(f"project/{name}")
    assert files.read(path, ALL) == NOT_GRANTED
    assert files.stat(path) == Ok(Some(Case("file")))


@pytest.mark.parametrize(
    ("link", "target", "result"),
    [
        ("project/in.md", "project/notes.md", Ok(b"contents")),
        ("project/out.md", "diary.md", NOT_GRANTED),
        ("settings.json", "dotfiles/claude.json", Ok(b"contents")),
        ("settings.json", ".ssh/id_rsa", NOT_GRANTED),
        ("project/.env", "project/notes.md", NOT_GRANTED),
    ],
)
def test_a_link_is_judged_by_both_its_ends(files, home, write, link, target, result):
    (home / link).symlink_to(write(target))
    assert files.read(str(home / link), ALL) == result
    assert files.stat(str(home / link)) == Ok(Some(Case("link", str(home / target))))


def test_only_a_regular_file_is_read(files, home, write):
    project = home / "project"
    os.mkfifo(project / "fifo")
    (project / "loop").symlink_to("loop")
    for name in ("fifo", "loop", ".", "missing", "nul\0"):
        assert files.read(f"{project}/{name}", ALL) == UNREADABLE
    assert files.read_folder(f"{project}/fifo") == UNREADABLE
    assert files.stat(f"{project}/fifo") == Ok(Some(Case("special")))


def test_stat_tells_absent_from_unreadable(files, home, write):
    os.chmod(write("tool"), 0o755)
    (home / "loop").symlink_to("loop")
    assert files.stat(f"{home}/tool") == Ok(Some(Case("executable")))
    assert files.stat(f"{home}/missing") == files.stat(f"{home}/tool/below") == Ok(None)
    assert files.stat(f"{home}/loop/below") == UNREADABLE


def test_a_deleted_working_directory_is_unknown(files, home):
    os.chdir(home / "project")
    assert files.cwd() == Some(str(home / "project"))
    (home / "project").rmdir()
    assert files.cwd() is None


def test_a_read_stops_at_the_smaller_limit(files, write):
    path = write("project/huge")
    os.truncate(path, 4 << 30)
    assert files.read(path, 3) == Caller(Consent([path])).read_input(path, 3) == Ok(b"con")
    assert len(files.read(path, ALL).value) == LIMITS["file_bytes"] + 1


def test_an_input_is_read_to_one_past_the_limit(write):
    path = write("input")
    os.truncate(path, 4 << 30)
    for name in (path, "/dev/zero"):
        assert len(Caller(Consent([name])).read_input(name, ALL).value) == LIMITS["input_bytes"] + 1


def test_a_pattern_matches_the_last_parts_of_a_path():
    manifests = ["/a/.git/HEAD", "/a/commands/b.md", "/a/commands/b/c/d.md", r"C:\a\.git\HEAD"]
    for path in [*manifests, "/app/services/accounting/package.json", "/app/proc/notes.md"]:
        assert may_read(path, path, ["/app"]), path
    credentials = ["/proc/1/package.json", "/app/my-service-account.json", "/app/.aws/sso/cache/notes.md"]
    for path in [*credentials, "/a/HEAD", "/a/git/HEAD", "/a/commands/../diary.md"]:
        assert not may_read(path, path, ["/app"]), path


def test_a_listing_stops_one_past_the_limit(files, home, write, monkeypatch):
    for name in "abcde":
        write(f"project/{name}")
    assert sorted(files.read_folder(f"{home}/project").value) == list("abcde")
    monkeypatch.setitem(LIMITS, "folder_entries", 2)
    assert len(files.read_folder(f"{home}/project").value) == 3


def test_only_a_named_input_is_read(write):
    named, other = write("a=b.json"), write("other.json")
    caller = Caller(Consent.of_command_line(["detect", f"--context={named}"]))
    assert caller.read_input(other, ALL) == caller.read_input("-", ALL) == REFUSED
    assert caller.read_input(named, ALL) == Ok(b"contents")
    assert "-" in Consent.of_command_line(["hook"]).inputs


def test_a_silent_pipe_has_ended(monkeypatch):
    monkeypatch.setitem(LIMITS, "input_wait_ms", 500)
    reading, writing = os.pipe()
    os.write(writing, b"so far")
    path = f"/dev/fd/{reading}"
    assert Caller(Consent([path])).read_input(path, ALL) == Ok(b"so far")
    os.close(reading)
    os.close(writing)


def test_a_terminal_is_not_input():
    master, slave = os.openpty()
    path = os.ttyname(slave)
    assert Caller(Consent([path])).read_input(path, ALL) == Err("it is a terminal")
    os.close(master)
    os.close(slave)


@pytest.fixture
def program(write):
    def program(script):
        path = write("program", f"#!/bin/sh\nPATH=/usr/bin:/bin\n{script}\n")
        os.chmod(path, 0o755)
        return path

    return program


def test_a_probe_needs_consent_and_harmless_arguments(program, home):
    path = program('touch started; echo "$@"; exit 7')
    assert (
        Caller(Consent()).probe(path, ["--version"])
        == Caller(Consent(probe=True)).probe(path, ["-p", "hello"])
        == REFUSED
    )
    assert not (home / "started").exists()
    assert Caller(Consent(probe=True)).probe(path, ["auth", "status"]) == Ok(
        {"code": Some(7), "output": "auth status\n"}
    )


def test_a_probe_keeps_the_start_of_a_long_output(program):
    probed = Caller(Consent(probe=True)).probe(program("yes | head -c 1000000"), ["--version"])
    assert probed == Ok({"code": Some(0), "output": "y\n" * 2048})


def test_a_probe_that_hangs_is_killed_with_its_children(program, home, monkeypatch):
    monkeypatch.setitem(LIMITS, "probe_ms", 2000)
    os.mkfifo(home / "held")
    held = os.open(home / "held", os.O_RDONLY | os.O_NONBLOCK)
    probed = Caller(Consent(probe=True)).probe(program("sleep 600 3>held & echo started; wait"), ["--version"])
    assert probed == Ok({"code": None, "output": "started\n"})
    # The FIFO ends only when the grandchild that holds it open is gone.
    select.select([held], [], [], 60)
    assert os.read(held, 1) == b""
    os.close(held)


@pytest.mark.parametrize("describe", ["from_psutil", *(["from_proc"] if sys.platform == "linux" else [])])
def test_a_process_is_described_and_its_arguments_are_cut(home, monkeypatch, describe):
    shell = str(shutil.copy("/bin/sh", home / "a) b (c"))
    argv = [shell, "-c", "echo; read _", "", "x" * 100]
    with subprocess.Popen(argv, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        child.stdout.readline()
        assert getattr(_ancestors, describe)(child.pid) == ("a) b (c", argv, str(home), os.getpid())
        monkeypatch.setitem(LIMITS, "argument_bytes", len(shell) + 2)
        assert getattr(_ancestors, describe)(child.pid).argv == [shell, "-"]
    assert getattr(_ancestors, describe)(child.pid) is None


def test_the_line_of_ancestors_is_cut_and_may_be_unknown():
    assert len(_ancestors.ancestors(lambda pid: _ancestors.Process("sh", [], None, pid))) == LIMITS["ancestors"]
    assert _ancestors.ancestors(lambda pid: None) is None
