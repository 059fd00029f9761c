import os
import shutil
import subprocess

import pytest

# Read before the environment is emptied. The product must not see it: in CI it never prompts.
IN_CI = os.environ.get("CI") == "true"


@pytest.fixture(scope="session")
def cache_home(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(autouse=True)
def home(tmp_path, cache_home, monkeypatch):
    """An empty environment and a scratch home, for the test and the processes that it starts."""
    for name in set(os.environ) - {"PYTEST_CURRENT_TEST"}:
        monkeypatch.delenv(name)
    folder = tmp_path.resolve()
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("XDG_CACHE_HOME", str(cache_home))
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def write(home):
    def write(name, content="contents"):
        path = home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return str(path)

    return write


@pytest.fixture
def own_processes():
    """A command prefix that starts a PID namespace, so that the processes above the test run are not ancestors."""
    prefix = [shutil.which("unshare") or "unshare", "--map-root-user", "--pid", "--fork", "--mount-proc"]
    if shutil.which("unshare") and subprocess.run([*prefix, "true"], capture_output=True).returncode == 0:
        return prefix
    (pytest.fail if IN_CI else pytest.skip)("cannot make a PID namespace here")
