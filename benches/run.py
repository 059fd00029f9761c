"""Measures speed, size and accuracy beside the peers. docs/performance.md describes the method."""

import argparse
import sys
from collections.abc import Iterator

import accuracy
import machine
import size
import speed
import tables
from programs import CHECKOUT, BenchError
from rig import isolation, packages
from stage import fresh_stage

_PAGE = CHECKOUT / "docs/performance.md"
_UNTIMED = {"size": size.measure, "accuracy": accuracy.measure}
_NAMES = [*speed.BENCHES, *_UNTIMED]


def _check_quiet(write: bool) -> None:
    if not machine.is_busy():
        return
    if write:
        raise BenchError("other programs are using the processor. Stop them, or leave out --write.")
    print("warning: other programs are using the processor, so the times mean little", file=sys.stderr)


def _speed(names: list[str], write: bool) -> str:
    _check_quiet(write)
    rows = []
    for name in names:
        print(f"measuring {name}", file=sys.stderr)
        with fresh_stage() as stage:
            rows += speed.BENCHES[name](stage)
    return f"{tables.table(speed.HEADER, rows)}\n\n{machine.description()}"


def _sections(names: list[str], write: bool) -> Iterator[tuple[str, str]]:
    if timed := [name for name in speed.BENCHES if name in names]:
        if write and len(timed) < len(speed.BENCHES):
            raise BenchError("--write replaces the whole speed table. Choose all of its rows, or none.")
        yield "speed", _speed(timed, write)
    for name in (name for name in _UNTIMED if name in names):
        print(f"measuring {name}", file=sys.stderr)
        with fresh_stage() as stage:
            yield name, _UNTIMED[name](stage)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--only", action="append", choices=_NAMES, metavar="NAME", help=f"one of {', '.join(_NAMES)}; may be repeated"
    )
    parser.add_argument("--write", action="store_true", help="also replace the tables in docs/performance.md")
    options = parser.parse_args()
    try:
        if obstacle := isolation.obstacle():
            raise BenchError(f"the benchmarks need Linux namespaces ({obstacle})")
        for name, content in _sections(options.only or _NAMES, options.write):
            print(f"{content}\n", flush=True)
            if options.write:
                _PAGE.write_text(tables.replace(_PAGE.read_text("utf-8"), name, content), "utf-8")
    except (BenchError, packages.InstallError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
