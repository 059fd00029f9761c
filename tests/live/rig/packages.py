"""Installs npm packages into the cache, one folder for each release."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

from .files import read_json
from .isolation import isolated
from .paths import CACHE, LIVE

PINS: dict[str, dict[str, str]] = read_json(LIVE / "pins.json")

# Claude Code refused to start inside itself up to the first of these releases.
LAST_GUARDED = "2.1.74"
FIRST_UNGUARDED = "2.1.75"

# The release that each name stands for in this run. The runner changes it before any test starts.
selected = {name: pin["version"] for name, pin in PINS.items()}

# Their install scripts put a native program in place.
_NEED_SCRIPTS = {"claude", "opencode"}

_INSTALLS_AT_ONCE = 4


class InstallError(Exception):
    """npm could not supply a package."""


def install_all(releases: Iterable[tuple[str, str]]) -> None:
    """Installs these names and versions side by side."""
    with ThreadPoolExecutor(_INSTALLS_AT_ONCE) as pool:
        list(pool.map(lambda release: modules(*release), set(releases)))


def newest(name: str) -> str:
    return _run(["npm", "view", PINS[name]["package"], "version"]).strip()


def modules(name: str, version: str | None = None) -> Path:
    """The `node_modules` folder that holds this release, installed first if it is missing."""
    return _install(name, version or selected[name]) / "node_modules"


def program(name: str, version: str | None = None) -> Path:
    return modules(name, version) / ".bin" / name


@cache
def _install(name: str, version: str) -> Path:
    folder = CACHE / "clients" / f"{name}-{version}"
    if folder.exists():
        return folder
    folder.parent.mkdir(parents=True, exist_ok=True)
    release = f"{PINS[name]['package']}@{version}"
    print(f"installing {release}", flush=True)
    # The folder gets its name last, so an interrupted install is never taken for a whole one.
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".partial-") as scratch:
        prefix = Path(scratch, "prefix")
        # Node's script fetches its binary from the registry, so it alone runs with a network.
        scripts = [] if name == "node" else ["--ignore-scripts"]
        _run(["npm", "install", "--prefix", str(prefix), "--no-audit", "--no-fund", *scripts, release])
        if name in _NEED_SCRIPTS:
            # A script can start the client, so it gets no network and a scratch home.
            rebuild = isolated(shutil.which("npm") or "npm", "rebuild", "--prefix", str(prefix), PINS[name]["package"])
            _run(rebuild, {"HOME": scratch, "TMPDIR": scratch, "PATH": os.environ["PATH"]})
        try:
            prefix.rename(folder)
        except OSError:
            # Another run may have installed the same release meanwhile.
            if not folder.exists():
                raise
    return folder


def _run(command: list[str], env: dict[str, str] | None = None) -> str:
    try:
        done = subprocess.run(command, env=env, capture_output=True, text=True, check=False)
    except OSError as error:
        raise InstallError(f"cannot run {command[0]}: {error.strerror}. Install Node.js with npm.") from error
    if done.returncode != 0:
        raise InstallError(f"`{' '.join(command)}` failed:\n{done.stderr}")
    return done.stdout
