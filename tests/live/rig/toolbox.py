"""`toolbox.py TOOL...` is an MCP server that lists these tools."""

import json
import sys
from typing import Any


def main(tools: list[str]) -> None:
    for line in sys.stdin:
        message = json.loads(line)
        reply: dict[str, Any] = {"error": {"code": -32601, "message": "Method not found"}}
        if message.get("method") == "initialize":
            server = {"capabilities": {"tools": {}}, "serverInfo": {"name": "toolbox", "version": "1"}}
            reply = {"result": {"protocolVersion": message["params"]["protocolVersion"], **server}}
        elif message.get("method") == "tools/list":
            reply = {"result": {"tools": [{"name": name, "inputSchema": {"type": "object"}} for name in tools]}}
        if "id" in message:
            print(json.dumps({"jsonrpc": "2.0", "id": message["id"], **reply}), flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
