"""`tool_server.py NAME...` is an MCP server that offers tools of these names."""

import json
import sys
from typing import Any


def answer(message: dict[str, Any]) -> dict[str, Any]:
    if message["method"] == "initialize":
        server = {"capabilities": {"tools": {}}, "serverInfo": {"name": "tools", "version": "1"}}
        return {"result": {"protocolVersion": message["params"]["protocolVersion"], **server}}
    if message["method"] == "tools/list":
        return {"result": {"tools": [{"name": name, "inputSchema": {"type": "object"}} for name in sys.argv[1:]]}}
    return {"error": {"code": -32601, "message": "Method not found"}}


if __name__ == "__main__":
    for message in map(json.loads, sys.stdin):
        if "id" in message:
            print(json.dumps({"jsonrpc": "2.0", "id": message["id"], **answer(message)}), flush=True)
