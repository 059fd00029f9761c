"""The command line that puts a program in namespaces of its own."""

import os
import shutil
import subprocess


def isolated(*command: str) -> list[str]:
    """`command` as PID 1 of new network, process and mount namespaces. Its children end with it."""
    as_root = [] if os.geteuid() == 0 else ["--map-root-user"]
    unshare = shutil.which("unshare") or "unshare"
    return [unshare, *as_root, "--net", "--pid", "--fork", "--mount-proc", "--kill-child", *command]


def obstacle() -> str | None:
    """Why this machine cannot isolate a client, if it cannot."""
    try:
        trial = subprocess.run(isolated("true"), capture_output=True, text=True, check=False)
    except OSError as error:
        return f"cannot run unshare: {error.strerror}"
    return None if trial.returncode == 0 else trial.stderr.strip()
