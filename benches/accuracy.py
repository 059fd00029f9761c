"""How often hostsense and each peer name the agent that a `detect` case states."""

import json
import re
from collections import Counter
from itertools import islice
from typing import Any

import programs
from programs import CHECKOUT, TARGET, release
from rig.files import write
from stage import Stage, cases, printed
from stopwatch import Command, Result
from tables import table

Case = dict[str, Any]
Answers = dict[str, str | None]

ANSWERS_FILE = TARGET / "bench/answers.json"

# detect-agents is left out: it mirrors our own table of signals.
_ORIGINS = {"detect-recorded": "Recorded", "detect-rules": "Constructed", "detect-tricky": "Constructed"}

# Besides the nested cases. Their variables name no agent, or one that is not the caller.
_NEED_MORE_THAN_VARIABLES = {
    "codex-0.177.3-mcp-in-codex-0.177.3-no-sandbox",
    "codex-0.177.3-mcp-modern-server",
    "codex-mcp-server",
    "cowork-bare-shell",
    "cursor-runs-a-claude-hook",
    "human-ide-with-claude-extension",
    "parent-process",
    "question-tool",
}

_OUR_IDS = {
    "claude": "claude-code",
    "copilot": "github-copilot",
    "cursor-agent": "cursor",
    "cursor-cli": "cursor",
    "gemini": "gemini-cli",
    "gemini-agent": "gemini-cli",
    "vscode-copilot-agent": "github-copilot",
}

_DETECTORS = {
    "hostsense": "hostsense",
    "hostsense, variables only": "hostsense, variables only",
    "is-ai-agent": release("is-ai-agent"),
    "@vercel/detect-agent": release("@vercel/detect-agent"),
    "std-env": release("std-env"),
    "am-i-vibing": release("am-i-vibing"),
    "am-i-vibing, with ancestors": f"{release('am-i-vibing')}, with ancestors",
}


def _our_id(name: str | None) -> str | None:
    """Some peers hand back AI_AGENT whole, such as `claude-code_2-1-358_agent`. Its first part counts."""
    if name is None:
        return None
    first = re.split("[_@/]", name)[0]
    return _OUR_IDS.get(first, first)


def _agent(report: Case) -> str | None:
    return str(report["agent"]["id"]) if report["agent"] else None


def _group(origin: str, case: Case) -> str:
    # Variables are inherited, so they do not say which of two agents is the inner one.
    is_nested = len(set(case["expect"].get("chain", []))) > 1
    return f"{origin}, {'needs more' if is_nested or case['name'] in _NEED_MORE_THAN_VARIABLES else 'variables decide'}"


def _questions(stage: Stage, case: Case) -> list[Command]:
    snapshot = case["snapshot"]
    variables_only = {key: snapshot[key] for key in ("schema", "os", "env")}
    commands = []
    for name, world in (("whole", snapshot), ("variables", variables_only)):
        write(file := stage.box.root / name / f"{case['name']}.json", world)
        commands.append(Command([stage.hostsense, "detect", "--json", "--snapshot", str(file)], {}))
    ancestors = json.dumps([" ".join(it.get("argv") or [it["name"]]) for it in snapshot.get("ancestors", [])])
    script = str(CHECKOUT / "benches/ask-peers.mjs")
    commands.append(Command([programs.is_ai_agent(), "--output", "json"], snapshot["env"]))
    commands.append(Command([stage.node, script, str(programs.npm_peers()), ancestors], snapshot["env"]))
    return commands


def _answers(whole: Result, variables: Result, native_peer: Result, node_peers: Result) -> Answers:
    # is-ai-agent exits with 1 when it finds no agent.
    peers = {"is-ai-agent": json.loads(native_peer.stdout)["id"], **printed(node_peers)}
    ours = {"hostsense": _agent(printed(whole)), "hostsense, variables only": _agent(printed(variables))}
    return ours | {peer: _our_id(name) for peer, name in peers.items()}


def measure(stage: Stage) -> str:
    scored = [(origin, case) for file, origin in _ORIGINS.items() for case in cases(file) if "agent" in case["expect"]]
    questions = [_questions(stage, case) for _, case in scored]
    results = iter(stage.run([command for commands in questions for command in commands]))

    sizes: Counter[str] = Counter()
    right: Counter[tuple[str, str]] = Counter()
    details = {}
    for (origin, case), commands in zip(scored, questions, strict=True):
        group, stated, answers = _group(origin, case), _agent(case["expect"]), _answers(*islice(results, len(commands)))
        for column in (group, "All"):
            sizes[column] += 1
            right.update((detector, column) for detector, answer in answers.items() if answer == stated)
        details[case["name"]] = {"group": group, "stated": stated, "answers": answers}
    write(ANSWERS_FILE, details)

    columns = sorted(sizes, reverse=True)
    rows = [(label, *(str(right[detector, column]) for column in columns)) for detector, label in _DETECTORS.items()]
    return table(("Right answers", *(f"{column} ({sizes[column]})" for column in columns)), rows)
