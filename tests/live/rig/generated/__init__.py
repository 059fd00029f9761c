"""Seeded layouts of skills, plugins, servers and switches, with one module for each client.

A module knows where its client might look, never what the client will make of it: the real client is the judge.
"""

from collections.abc import Callable

from ..box import Box
from ..clients import Client
from . import claude, codex, copilot, gemini, opencode, qwen
from .scene import Scene

_ARRANGE: dict[str, Callable[[Scene], None]] = {
    "claude": claude.arrange,
    "codex": codex.arrange,
    "copilot": copilot.arrange,
    "gemini": gemini.arrange,
    "opencode": opencode.arrange,
    "qwen": qwen.arrange,
}


def generate(box: Box, client: Client, seed: int) -> Scene:
    """Adds the client to an empty box, and lays out the files that this seed stands for."""
    box.add(client)
    scene = Scene(box, f"{client.name} {seed}")
    _ARRANGE[client.name](scene)
    return scene
