"""Finding the tools in a long session record, beside Python's `json.loads` over its lines."""

import json
import random
import sys
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any

from comparisons import at_most, faster
from stage import Stage, expect, printed
from stopwatch import Command
from tables import Row

LONG, SHORT = 100, 10
"""In MB."""

_ROUNDS = 7
_SOURCE_LINE = '    if (name === "café") return { path: "C:\\\\work", line: 42 }; // one line of a file that was read\n'
_PEER = "import json, sys\nfor line in open(sys.argv[1], 'rb'): json.loads(line)"
_TOOLS = ("Bash", "Edit", "Read", "mcp__notion__notion-search")

Json = dict[str, Any]


def _uuid(number: int) -> str:
    return f"00000000-0000-4000-8000-{number:012}"


def _turns(session: str) -> Iterator[tuple[list[Json], Json]]:
    """The rows that make a tool call, and the row of its result. Most results are short, and a few are whole files."""
    chance = random.Random(0)
    common = {"isSidechain": False, "cwd": "/home/user/project", "sessionId": session, "version": "2.1.358"}
    for turn in count():
        call, request = f"toolu_{turn:024}", f"request-{turn}"
        content = [
            {"type": "text", "text": "I will read the next file, and then decide what to change. " * 3},
            {"type": "tool_use", "id": call, "name": "Bash", "input": {"command": f"cat src/file-{turn}.js"}},
        ]
        usage = {"input_tokens": turn, "cache_read_input_tokens": 90_000, "output_tokens": 120}
        message = {"role": "assistant", "content": content, "usage": usage}
        before = _uuid(2 * turn - 1) if turn else None
        asking: Json = {"parentUuid": before, **common, "message": message, "requestRef": request, "type": "assistant"}
        output = _SOURCE_LINE * chance.choices((2, 20, 200), weights=(6, 3, 1))[0]
        result = {"role": "user", "content": [{"tool_use_id": call, "type": "tool_result", "content": output}]}
        answering = {"parentUuid": _uuid(2 * turn), **common, "type": "user", "message": result}
        rows = [{"type": "api-request", "id": request, "shapeHash": "shape"}, asking | {"uuid": _uuid(2 * turn)}]
        yield rows, answering | {"uuid": _uuid(2 * turn + 1)}


def _write_record(path: Path, megabytes: int) -> None:
    """A Claude Code record with its tools at the top, and an open call at the end."""
    path.parent.mkdir(parents=True)
    with path.open("wb") as record:

        def add(*rows: Json) -> None:
            record.writelines(
                json.dumps(row, separators=(",", ":"), ensure_ascii=False).encode() + b"\n" for row in rows
            )

        tools = [{"name": name, "description": _SOURCE_LINE * 20} for name in _TOOLS]
        add({"type": "api-request-shape", "shapeHash": "shape", "shape": {"tools": tools}})
        for call, result in _turns(path.stem):
            add(*call)
            if record.tell() >= megabytes * 10**6:
                break
            add(result)


def session(stage: Stage, megabytes: int) -> tuple[Command, Path]:
    """A check that only the record can settle, and that record."""
    home = stage.box.root / f"record-{megabytes}"
    command = stage.command(stage.hostsense, "check", "agentic-tasks", "--json", home=home)
    path = home / f".claude/projects/-home-user-project/{command.env['CLAUDE_CODE_SESSION_ID']}.jsonl"
    _write_record(path, megabytes)
    return command, path


def measure(stage: Stage) -> list[Row]:
    (on_long, path), (on_short, _) = session(stage, LONG), session(stage, SHORT)
    long, short, peer = stage.run([on_long, on_short, stage.command(sys.executable, "-c", _PEER, str(path))], _ROUNDS)
    expect("the providers", [printed(result)["active_provider"] for result in (long, short)], ["notion"] * 2)
    expect("the exit code of Python", peer.code, 0)
    work = f"`check`, {LONG} MB session record"
    return [
        faster(3, work, long.seconds, "Python's `json.loads`", peer.seconds),
        at_most(12, work, long.seconds, f"{SHORT} MB", short.seconds),
    ]
