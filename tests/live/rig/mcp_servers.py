"""The command lines of the MCP servers that the tests start."""

import sys

from .paths import LIVE, NODE_BUNDLE

OURS = {"native": ["hostsense", "mcp"], "node": ["node", str(NODE_BUNDLE), "mcp"]}


def offering(*tools: str) -> list[str]:
    """A stand-in server that lists these tools."""
    return [sys.executable, "-I", str(LIVE / "rig/toolbox.py"), *tools]
