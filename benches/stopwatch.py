"""Runs inside the rig: `stopwatch.py JOB` runs the job's commands in turns, and prints their results as JSON."""

import json
import os
import random
import statistics
import subprocess
import sys
import time
from dataclasses import asdict, dataclass
from pathlib import Path


@dataclass(frozen=True)
class Command:
    argv: list[str]
    """The first is a full path."""
    env: dict[str, str]


@dataclass(frozen=True)
class Result:
    """The untimed first run, which also warms the caches, and the median of the others."""

    code: int
    stdout: str
    stderr: str
    seconds: float | None


def _time(command: Command, expected_code: int, null: int) -> float:
    # `subprocess` would add its own work to both sides of a ratio, and so flatter the slower side.
    redirects = [(os.POSIX_SPAWN_DUP2, null, stream) for stream in range(3)]
    start = time.perf_counter()
    _, status = os.waitpid(os.posix_spawn(command.argv[0], command.argv, command.env, file_actions=redirects), 0)
    seconds = time.perf_counter() - start
    if (code := os.waitstatus_to_exitcode(status)) != expected_code:
        sys.exit(f"{command.argv} exited with {expected_code} at first, and later with {code}")
    return seconds


def measure(commands: list[Command], rounds: int) -> list[Result]:
    first = [subprocess.run(it.argv, env=it.env, capture_output=True, text=True, check=False) for it in commands]
    null = os.open(os.devnull, os.O_RDWR)
    samples: list[list[float]] = [[] for _ in commands]
    chance = random.Random(0)
    for _ in range(rounds):
        for index in chance.sample(range(len(commands)), len(commands)):
            samples[index].append(_time(commands[index], first[index].returncode, null))
    return [
        Result(run.returncode, run.stdout, run.stderr, statistics.median(times) if times else None)
        for run, times in zip(first, samples, strict=True)
    ]


if __name__ == "__main__":
    job = json.loads(Path(sys.argv[1]).read_text("utf-8"))
    results = measure([Command(**command) for command in job["commands"]], job["rounds"])
    json.dump([asdict(result) for result in results], sys.stdout)
