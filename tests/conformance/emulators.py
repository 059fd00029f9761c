"""The native command as `cargo xtask platforms` builds it for other systems, and the emulators that run it here."""

import shutil
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from hosts import HANG_SECONDS, QEMU, TARGET, Outcome, World

ARM64 = [QEMU, str(TARGET / "aarch64-unknown-linux-gnu/release/hostsense")]
_WINDOWS_BUILD = TARGET / "x86_64-pc-windows-gnu/release/hostsense.exe"
_SOURCES = Path(__file__).with_name("wine")


class Wine:
    """A Windows of its own, with hostsense in C:\\bin. It sees no process but those that it starts."""

    def __init__(self, folder: Path) -> None:
        self.drive_c = folder / "prefix/drive_c"
        self._variables = {
            "HOME": str(folder),
            "LANG": "C.UTF-8",
            "PATH": "/usr/bin:/bin",
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": "mscoree,mshtml=",
            "WINEPREFIX": str(folder / "prefix"),
        }
        (folder / "prefix").mkdir()
        self._call("wineserver", "--persistent")
        self._call("wine", "wineboot", "--init")
        self.programs = self.drive_c / "bin"
        self.programs.mkdir()
        shutil.copy(_WINDOWS_BUILD, self.programs)
        self._compile("bcryptprimitives.c", "bcryptprimitives.dll", "-shared", "-ladvapi32")
        self._compile("program.c", "program.exe")

    def _call(self, *command: str) -> None:
        quiet = subprocess.DEVNULL
        subprocess.run(command, env=self._variables, stdout=quiet, stderr=quiet, timeout=HANG_SECONDS, check=True)

    def _compile(self, source: str, output: str, *flags: str) -> None:
        self._call("x86_64-w64-mingw32-gcc", str(_SOURCES / source), "-o", str(self.programs / output), *flags)

    def add_drive(self, letter: str, folder: Path) -> None:
        drive = self.drive_c.parent / "dosdevices" / f"{letter.lower()}:"
        drive.unlink(missing_ok=True)
        drive.symlink_to(folder)

    def run(self, command: Sequence[str], cwd: Path, stdin: bytes = b"") -> Outcome:
        return World(cwd, cwd, cwd, self._variables).execute(["wine", *command], stdin)

    def run_line(self, line: str, cwd: str, variables: Mapping[str, str], stdin: bytes = b"") -> Outcome:
        """By way of a batch file, since Wine sets PATH, PATHEXT and USERPROFILE for each program that it starts."""
        settings = [f'set "{name}={value}"' for name, value in variables.items()]
        script = self.drive_c / "run.bat"
        script.write_text(
            "\n".join(["@echo off", *settings, f'cd /d "{cwd}"', line, "exit %ERRORLEVEL%"]), newline="\r\n"
        )
        return self.run(["cmd", "/c", r"C:\run.bat"], self.drive_c, stdin)

    def close(self) -> None:
        self._call("wineserver", "--kill")
