"""`witness.py shell|hook|mcp FILE` saves what a client shows to a program that it starts in that role."""

import json
import os
import sys
from pathlib import Path
from typing import Any


def _fields(process: int, name: str) -> list[str]:
    return Path(f"/proc/{process}/{name}").read_text("utf-8", "replace").rstrip("\0\n").split("\0")


def _ancestors() -> list[str]:
    names = []
    process = os.getppid()
    while process > 0:
        names.append(_fields(process, "comm")[0])
        process = int(_fields(process, "stat")[0].rpartition(")")[2].split()[1])
    return names


def _serve(seen: dict[str, Any], file: Path) -> None:
    """An MCP server with no tools. It refuses `server/discover`, so every client goes on to `initialize`."""
    for line in sys.stdin:
        message = json.loads(line)
        reply: dict[str, Any] = {"error": {"code": -32601, "message": "Method not found"}}
        seen.setdefault("first_method", message.get("method"))
        if message.get("method") == "initialize":
            seen["initialize"] = message["params"]
            file.write_text(json.dumps(seen), encoding="utf-8")
            server = {"capabilities": {"tools": {}}, "serverInfo": {"name": "witness", "version": "1"}}
            reply = {"result": {"protocolVersion": message["params"]["protocolVersion"], **server}}
        elif message.get("method") == "tools/list":
            reply = {"result": {"tools": []}}
        if "id" in message:
            print(json.dumps({"jsonrpc": "2.0", "id": message["id"], **reply}), flush=True)


def main(role: str, file: Path) -> None:
    # From /proc, because Python adds variables of its own.
    variables = dict(entry.split("=", 1) for entry in _fields(os.getpid(), "environ") if "=" in entry)
    seen: dict[str, Any] = {"env": variables, "ancestors": _ancestors()}
    if role == "mcp":
        _serve(seen, file)
        return
    if role == "hook":
        seen["input"] = json.load(sys.stdin)
    file.write_text(json.dumps(seen), encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
