"""Runs a WASI command under Wasmtime's stock WASI 0.2, with only the folders and variables that it is given.

usage: python run.py [--dir HOST[::GUEST]]... [--env NAME[=VALUE]]... COMMAND.wasm [ARGS...]

The flags are those of `wasmtime run`, but folders are read-only unless given with --writable-dir. Nothing here knows
about hostsense. It needs `pip install wasmtime`.
"""

import argparse
import os
import sys

import wasmtime
from wasmtime.component import Component, Linker


def world(given: argparse.Namespace) -> wasmtime.WasiConfig:
    wasi = wasmtime.WasiConfig()
    wasi.argv = [given.command, *given.args]
    named = [variable.partition("=") for variable in given.env]
    wasi.env = [
        (name, value if sign else os.environ[name]) for name, sign, value in named if sign or name in os.environ
    ]
    for folders, writable in ((given.dir, False), (given.writable_dir, True)):
        for folder in folders:
            host, _, guest = folder.partition("::")
            wasi.preopen_dir(host, guest or host, writable)
    wasi.inherit_stdin()
    wasi.inherit_stdout()
    wasi.inherit_stderr()
    return wasi


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    for flag in ("--dir", "--writable-dir", "--env"):
        parser.add_argument(flag, action="append", default=[])
    parser.add_argument("command")
    parser.add_argument("args", nargs=argparse.REMAINDER)
    given = parser.parse_args()

    config = wasmtime.Config()
    config.cache = True
    engine = wasmtime.Engine(config)
    store = wasmtime.Store(engine)
    store.set_wasi(world(given))
    linker = Linker(engine)
    linker.add_wasip2()

    component = Component.from_file(engine, given.command)
    (interface,) = component.type.exports(engine)
    index = component.get_export_index("run", component.get_export_index(interface))
    run = linker.instantiate(store, component).get_func(store, index) if index else None
    if run is None:
        sys.exit(f"{given.command} is not a WASI command")
    try:
        return 0 if run(store).tag == "ok" else 1
    except wasmtime.ExitTrap as ended:
        return ended.code


if __name__ == "__main__":
    sys.exit(main())
