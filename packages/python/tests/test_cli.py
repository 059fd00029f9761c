"""What `python -m hostsense` does around the component. tests/conformance compares its output with other hosts'."""

import json
import os
import resource
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import hostsense

COMMAND = [sys.executable, "-m", "hostsense"]


def run(*args, **options):
    options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    return subprocess.run([*COMMAND, *args, "--deny", "process"], start_new_session=True, **options)


def test_a_closed_pipe_is_quiet_and_keeps_the_exit_code():
    reading, writing = os.pipe()
    os.close(reading)
    done = run("check", "waggle", stdout=writing)
    os.close(writing)
    assert (done.returncode, done.stderr) == (1, b"")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_disk_is_an_error():
    with open("/dev/full", "wb") as full:
        done = run("detect", stdout=full)
    assert done.returncode == 2
    assert done.stderr.startswith(b"error: cannot write to standard output")


def test_paths_and_output_are_utf8_in_any_locale(write, monkeypatch):
    write(".claude/skills/café/SKILL.md", "---\ndescription: ✓\n---\n")
    for name, value in {"CLAUDECODE": "1", "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}.items():
        monkeypatch.setenv(name, value)
    (skill,) = json.loads(run("plugins", "--json").stdout)["skills"]
    assert (skill["id"], skill["description"]) == ("café", "✓")


def test_it_answers_in_a_deleted_working_directory(home):
    (home / "gone").mkdir()
    os.chdir(home / "gone")
    (home / "gone").rmdir()
    assert json.loads(run("plugins", "--json").stdout)["loaded"] == []


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
def test_it_compiles_and_refuses_huge_files_in_a_gibibyte_of_address_space(home, write, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(home / "cold"))
    huge = write(".claude/settings.json")
    os.truncate(huge, 4 << 30)
    limited = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))}
    assert huge in json.loads(run("plugins", "--json", **limited).stdout)["warnings"][0]["message"]
    refused = run("detect", "--snapshot", huge, **limited)
    assert refused.returncode == 2
    assert huge.encode() in refused.stderr


@pytest.mark.parametrize(("command", "code"), [("detect", 2), ("hook", 0)])
def test_a_trap_is_one_line_and_never_fails_a_hook(home, command, code):
    grants = shutil.copytree(Path(hostsense.__file__).parent, home / "hostsense") / "grants.json"
    starved = json.loads(grants.read_bytes())
    starved["limits"]["fuel"] = 10
    grants.write_text(json.dumps(starved))
    done = run(command)
    assert (done.returncode, done.stdout) == (code, b"")
    (line,) = done.stderr.decode().splitlines()
    assert line.startswith("error: the sandbox stopped the call") and "fuel" in line


def test_an_exports_file_that_cannot_be_written_never_fails_a_hook(home, monkeypatch):
    monkeypatch.setenv("CLAUDECODE", "1")
    monkeypatch.setenv("CLAUDE_ENV_FILE", str(home))
    done = run("hook", stdin=None, input=b'{"hook_event_name": "SessionStart"}')
    assert done.returncode == 0
    assert b"CLAUDE_ENV_FILE" in done.stderr and b"it is a folder" in done.stderr
