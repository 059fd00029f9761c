"""Small helpers for the files that tests lay out."""

import json
from pathlib import Path
from typing import Any


def write(path: Path, content: object) -> None:
    """Writes text as it is and anything else as JSON, making the folders on the way."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content, indent=2) + "\n", encoding="utf-8")


def read_json(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))


def update_json(path: Path, changes: dict[str, Any]) -> None:
    """Replaces top-level keys of a JSON object, which need not exist yet."""
    write(path, (read_json(path) if path.exists() else {}) | changes)
