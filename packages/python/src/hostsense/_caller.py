"""The `caller` and `commands` imports: what the component may do only because the caller asked for it."""

from __future__ import annotations

import contextlib
import os
import queue
import signal
import stat
import subprocess
import sys
import threading
from collections.abc import Mapping

from . import _grants
from ._consent import Consent
from ._grants import LIMITS
from ._system import open_without_waiting, text
from ._values import Err, Ok, optional, utf8

NOT_GRANTED = Err("not granted")

_CHUNK_BYTES = 1 << 16
_CAUSES: dict[type[Exception], str] = {
    FileNotFoundError: "no such file",
    NotADirectoryError: "no such file",
    PermissionError: "permission denied",
    IsADirectoryError: "it is a folder",
}


class Caller:
    """What one export call may do on the caller's word."""

    def __init__(self, consent: Consent, texts: Mapping[str, str] | None = None) -> None:
        self._consent = consent
        self._texts = texts or {}

    def read_input(self, path: str, limit: int) -> Ok | Err:
        if path not in self._consent.inputs:
            return NOT_GRANTED
        limit = min(limit, LIMITS["input_bytes"] + 1)
        if path in self._texts:
            return Ok(utf8(self._texts[path])[:limit])
        try:
            return Ok(_read_input(path, limit))
        except (OSError, ValueError) as error:
            return Err(cause(error))

    def probe(self, program: str, args: list[str]) -> Ok | Err:
        if not (self._consent.probe and _grants.may_probe_with(args)):
            return NOT_GRANTED
        return _outcome([program, *args], None, LIMITS["probe_ms"], LIMITS["probe_output_bytes"])

    def run(self, argv: list[str], cwd: str) -> Ok | Err:
        if not (argv and self._consent.may_run(argv[0])):
            return NOT_GRANTED
        return _outcome(argv, cwd.encode(), LIMITS["run_ms"], LIMITS["run_output_bytes"])


def cause(error: Exception) -> str:
    """Why a file could not be used, in a few words."""
    return _CAUSES.get(type(error)) or getattr(error, "strerror", None) or str(error)


def _read_input(path: str, limit: int) -> bytes:
    if path == "-":
        return _read_stream(0, limit)
    with open_without_waiting(path.encode()) as file:
        if stat.S_ISREG(os.fstat(file.fileno()).st_mode):
            return file.read(limit)
        if sys.platform != "win32":
            os.set_blocking(file.fileno(), True)
        return _read_stream(file.fileno(), limit)


def _read_stream(descriptor: int, limit: int) -> bytes:
    """A thread does the reading, because no portable read has a time limit."""
    if os.isatty(descriptor):
        raise OSError("it is a terminal")
    chunks: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def pump(own: int, left: int) -> None:
        with contextlib.suppress(OSError):
            while left and (chunk := os.read(own, min(left, _CHUNK_BYTES))):
                chunks.put(chunk)
                left -= len(chunk)
        os.close(own)
        chunks.put(b"")

    threading.Thread(target=pump, args=(os.dup(descriptor), limit), daemon=True).start()
    data = bytearray()
    with contextlib.suppress(queue.Empty):
        while chunk := chunks.get(timeout=LIMITS["input_wait_ms"] / 1000):
            data += chunk
    return bytes(data)


def _outcome(argv: list[str], cwd: bytes | None, millis: int, output_bytes: int) -> Ok | Err:
    try:
        code, output = _start(argv, cwd, millis, output_bytes)
    except (OSError, ValueError) as error:
        return Err(cause(error))
    return Ok({"code": optional(code), "output": text(output)})


def _start(argv: list[str], cwd: bytes | None, millis: int, output_bytes: int) -> tuple[int | None, bytes]:
    """The only place that starts a program. It gets no input, and ends with its children after `millis`."""
    child = subprocess.Popen(
        [os.fsdecode(word.encode()) for word in argv],
        cwd=cwd,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    output = bytearray()

    def drain() -> None:
        assert child.stdout
        with child.stdout:
            # Reads on past the limit, or a talkative program would die of the closed pipe.
            while chunk := os.read(child.stdout.fileno(), _CHUNK_BYTES):
                output.extend(chunk[: output_bytes - len(output)])

    reader = threading.Thread(target=drain, daemon=True)
    reader.start()
    try:
        code = child.wait(millis / 1000)
    except subprocess.TimeoutExpired:
        code = None
    finally:
        if sys.platform == "win32":
            _kill_descendants(child)
        else:
            with contextlib.suppress(OSError):
                os.killpg(child.pid, signal.SIGKILL)
        child.kill()
        child.wait()
    reader.join(timeout=1)
    return None if code is None or code < 0 else code, bytes(output)


def _kill_descendants(child: subprocess.Popen[bytes]) -> None:
    """For Windows, which has no process groups. Only those of a child that still runs can be found."""
    import psutil

    with contextlib.suppress(psutil.Error):
        for process in psutil.Process(child.pid).children(recursive=True):
            with contextlib.suppress(psutil.Error):
                process.kill()
