"""Compares hostsense with the real clients on many generated layouts.

`record` runs each client once for each seed, which is slow. `compare` replays the recordings against any build.
"""

import argparse
import sys
from collections import Counter
from pathlib import Path

from rig import clients, isolation
from rig.paths import BINARY, CACHE
from rig.recording import Recording
from rig.snapshots import HOME

_CLIENTS = {client.name: client for client in clients.UNSANDBOXED}
_DISAGREE = "disagree"


def _seeds(text: str) -> range:
    first, _, last = text.partition("-")
    return range(int(first), int(last or first) + 1)


def _record(folder: Path, names: list[str], seeds: range) -> int:
    if obstacle := isolation.obstacle():
        sys.exit(f"error: recording needs Linux namespaces ({obstacle})")
    failed = 0
    for seed in seeds:
        for name in names:
            file = folder / name / f"{seed}.json"
            if file.exists():
                continue
            try:
                Recording.make(_CLIENTS[name], seed).save(file)
                print(f"recorded {name} {seed}", flush=True)
            except AssertionError as error:
                print(f"could not record {name} {seed}: {error}", flush=True)
                failed += 1
    return failed


def _outcome(file: Path, binary: Path) -> str:
    """Prints the recording's disagreements."""
    comparison = Recording.load(file).compare(binary)
    if not (disagreements := comparison.disagreements()):
        excuses = " and ".join(sorted(comparison.excuses()))
        return f"agree but for {excuses}" if excuses else "agree"
    print(file)
    for difference in disagreements:
        print(f"  {difference}  <-", *(path.replace(HOME, "~") for path in comparison.sources(difference)))
    return _DISAGREE


def _compare(folder: Path, names: list[str], seeds: range, binary: Path) -> int:
    tallies = {}
    for name in names:
        files = [file for seed in seeds if (file := folder / name / f"{seed}.json").exists()]
        tallies[name] = Counter(_outcome(file, binary) for file in files)
    for name, tally in tallies.items():
        print(
            f"{name}: {tally.total()} layouts", *(f"{tally[outcome]} {outcome}" for outcome in sorted(tally)), sep=", "
        )
    return sum(not tally or _DISAGREE in tally for tally in tallies.values())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=("record", "compare"))
    parser.add_argument("--client", action="append", choices=_CLIENTS, help="only this client; repeatable")
    parser.add_argument("--seeds", type=_seeds, default="1-100", metavar="FIRST-LAST", help="default: %(default)s")
    parser.add_argument("--folder", type=Path, default=CACHE / "survey", help="of the recordings; default: %(default)s")
    parser.add_argument("--bin", type=Path, default=BINARY, help="the hostsense to compare; default: %(default)s")
    options = parser.parse_args()
    names = options.client or list(_CLIENTS)
    if options.action == "record":
        return int(_record(options.folder, names, options.seeds) > 0)
    if not options.bin.is_file():
        parser.error(f"{options.bin} does not exist. Run `cargo build --release`, or give --bin.")
    return int(_compare(options.folder, names, options.seeds, options.bin.resolve()) > 0)


if __name__ == "__main__":
    sys.exit(main())
