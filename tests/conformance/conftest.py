import pytest

pytest.register_assert_rewrite("hosts")

from hosts import BUNDLE, NATIVE, WASI_COMMAND, World  # noqa: E402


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
