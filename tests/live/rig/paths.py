"""Where the things under test are."""

import os
from pathlib import Path

LIVE = Path(__file__).resolve().parents[1]
CHECKOUT = LIVE.parents[1]
BINARY = Path(os.environ.get("HOSTSENSE_BIN") or CHECKOUT / "target/release/hostsense").resolve()
NODE_BUNDLE = CHECKOUT / "packages/js/dist/hostsense.mjs"
CACHE = Path(os.environ.get("HOSTSENSE_RIG") or Path.home() / ".cache/hostsense-rig").resolve()
