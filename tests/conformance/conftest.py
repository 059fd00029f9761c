import os
import shutil
import subprocess
from contextlib import closing

import pytest

pytest.register_assert_rewrite("hosts")

from emulators import Wine  # noqa: E402
from hosts import BUNDLE, NATIVE, ROOT, WASI_COMMAND, World  # noqa: E402

RELEASE_COMMIT = "461360b0c84d844084e0a58ebd4008aa73710364"


@pytest.fixture(scope="session")
def cache(tmp_path_factory):
    """Shared, so that the hosts that compile the component do it once."""
    for built in (NATIVE, BUNDLE, WASI_COMMAND):
        if not built.exists():
            pytest.exit(f"{built} is missing; run `cargo xtask test conformance`", returncode=2)
    return tmp_path_factory.mktemp("cache")


@pytest.fixture
def world(tmp_path, cache):
    folder = tmp_path.resolve()
    (folder / "project").mkdir()
    return World(folder, folder / "project", cache)


@pytest.fixture(scope="session")
def released_host(tmp_path_factory):
    """A folder with the Python package of 0.1.0, its imports and grants as released, around today's hostsense.wasm."""
    folder = tmp_path_factory.mktemp("released")
    wanted = ["packages/python/src/hostsense", "wit/grants.json"]
    archive = subprocess.run(["git", "archive", RELEASE_COMMIT, *wanted], cwd=ROOT, capture_output=True)
    if archive.returncode != 0:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("this clone lacks the commit of 0.1.0")
    subprocess.run(["tar", "-x"], input=archive.stdout, cwd=folder, check=True)
    package, grants = (folder / name for name in wanted)
    shutil.copy(grants, package)
    shutil.copy(ROOT / "host/component/hostsense.wasm", package)
    return package.parent


@pytest.fixture(scope="session")
def wine(tmp_path_factory):
    with closing(Wine(tmp_path_factory.mktemp("wine"))) as windows:
        yield windows


def pytest_configure(config):
    config.addinivalue_line("markers", "platforms: left to `cargo xtask platforms`, which builds what it needs")
