"""Every case gives the same bytes on Linux arm64, under qemu-user, and on Windows, under Wine."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from emulators import ARM64
from hosts import unanimous
from test_cases import CASES, assert_passes, command_line

pytestmark = pytest.mark.platforms


@pytest.mark.parametrize("case", CASES)
def test_on_other_platforms(case, world, wine):
    args = command_line(case, world.cwd)
    with ThreadPoolExecutor() as pool:
        running = {
            "this system": pool.submit(world.run, "rust", args),
            "arm64": pool.submit(world.execute, [*ARM64, *args]),
            "windows": pool.submit(wine.run, [r"C:\bin\hostsense.exe", *args], world.cwd),
        }
    assert_passes(case, unanimous({name: future.result() for name, future in running.items()}))
