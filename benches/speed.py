"""Each function times hostsense beside something else, checks the answers, and gives rows of the speed table."""

import json
from collections.abc import Callable

import programs
from programs import ARTIFACT, JS_COMMAND, PLAIN_BUILD, built, release
from rig import packages, plugins
from rig.clients import CLAUDE
from rig.files import write
from stage import Stage, expect, printed
from stopwatch import Command
from tables import Row, verdict

HEADER = ("Work", "hostsense", "Beside", "Its time", "Ratio", "Target", "Result")

_PLUGINS = 20
_SKILLS_IN_A_PLUGIN = ("plan", "review", "ship")
_SKILL_BODY = "One step of the instructions, which a listing has no need to read.\n" * 60


def _duration(seconds: float) -> str:
    return f"{seconds * 1e6:.0f} µs" if seconds < 1e-3 else f"{seconds * 1e3:.{2 if seconds < 0.01 else 1}f} ms"


def _at_most(limit: int, work: str, ours: float | None, beside: str, theirs: float | None) -> Row:
    assert ours and theirs
    ratio = ours / theirs
    judgement = (f"{ratio:.2f}x", f"at most {limit}x", verdict(ratio <= limit))
    return (work, _duration(ours), beside, _duration(theirs), *judgement)


def _faster(factor: int, work: str, ours: float | None, beside: str, theirs: float | None) -> Row:
    assert ours and theirs
    ratio = theirs / ours
    judgement = (f"{ratio:.1f}x faster", f"{factor}x faster", verdict(ratio >= factor))
    return (work, _duration(ours), beside, _duration(theirs), *judgement)


def _native_peer(stage: Stage) -> list[Row]:
    commands = [stage.command(built(binary), "detect", "--json") for binary in (ARTIFACT, PLAIN_BUILD)]
    artifact, plain, peer = stage.run([*commands, stage.command(programs.is_ai_agent(), "--output", "json")], 1000)
    named = [printed(artifact)["agent"]["id"], printed(plain)["agent"]["id"], printed(peer)["id"]]
    expect("the agents named", named, [CLAUDE.agent] * 3)
    return [
        _at_most(2, "`detect`", artifact.seconds, release("is-ai-agent"), peer.seconds),
        _at_most(3, "`detect`, plain release build", plain.seconds, release("is-ai-agent"), peer.seconds),
    ]


def _node_peer(stage: Stage) -> list[Row]:
    script = str(programs.npm_peers() / "node_modules/.bin/am-i-vibing")
    commands = [stage.command(built(ARTIFACT), "detect", "--json"), stage.command(stage.node, script, "-f", "json")]
    ours, peer = stage.run(commands, 100)
    expect("the agents named", [printed(ours)["agent"]["id"], printed(peer)["id"]], [CLAUDE.agent] * 2)
    return [_faster(15, "`detect`", ours.seconds, release("am-i-vibing"), peer.seconds)]


def _plugins(stage: Stage) -> list[Row]:
    box, names = stage.box, [f"plugin-{number:02}" for number in range(_PLUGINS)]
    box.add(CLAUDE)
    for name in names:
        plugins.plugin(box.market / name, _SKILLS_IN_A_PLUGIN)
    plugins.open_market(box, {name: {} for name in names})
    plugins.install(box, *names)

    client = Command([str(box.bin / "claude"), "plugin", "list", "--json"], box.env)
    ours, peer = stage.run([stage.command(built(ARTIFACT), "plugins", "--json"), client], 30)
    ids = [f"{name}@{plugins.MARKET}" for name in names]
    expect("our plugins", sorted(printed(ours)["loaded"]), ids)
    listed = sorted(plugin["id"] for plugin in printed(peer) if not plugin["id"].endswith("@builtin"))
    expect("the client's plugins", listed, ids)
    beside = f"`claude plugin list --json` {packages.selected['claude']}"
    return [_faster(30, f"`plugins`, {_PLUGINS} plugins", ours.seconds, beside, peer.seconds)]


def _js(stage: Stage) -> list[Row]:
    commands = [stage.command(stage.node, built(JS_COMMAND), "detect", "--json"), stage.command(stage.node, "-e", "0")]
    ours, idle = stage.run(commands, 100)
    expect("the agent named", printed(ours)["agent"]["id"], CLAUDE.agent)
    expect("the exit code of Node.js", idle.code, 0)
    return [_at_most(2, "`detect`, JavaScript command", ours.seconds, "`node -e 0`", idle.seconds)]


def _in_process(_: Stage) -> list[Row]:
    """Needs no stage, because a snapshot reads nothing of the machine."""
    medians = json.loads(programs.output("cargo", "run", "--release", "--package", "hostsense-bench"))
    whole = _at_most(3, "`detect` in process", medians["sandboxed"], "the same logic, native", medians["native"])
    return [whole, ("Of that, the instance", _duration(medians["instance"]), "", "", "", "", "")]


def _skills(stage: Stage) -> list[Row]:
    counts, commands = (5000, 500), []
    for count in counts:
        home = stage.box.root / f"home-{count}"
        for name in (f"skill-{number}" for number in range(count)):
            frontmatter = f"---\nname: {name}\ndescription: Use when the task calls for {name}.\n---\n"
            write(home / ".claude/skills" / name / "SKILL.md", frontmatter + _SKILL_BODY)
        commands.append(stage.command(built(ARTIFACT), "plugins", "--json", home=home))
    many, few = stage.run(commands, 30)
    expect("the skills listed", tuple(len(printed(result)["skills"]) for result in (many, few)), counts)
    return [_at_most(12, f"`plugins`, {counts[0]:,} skills", many.seconds, f"{counts[1]} skills", few.seconds)]


BENCHES: dict[str, Callable[[Stage], list[Row]]] = {
    "is-ai-agent": _native_peer,
    "am-i-vibing": _node_peer,
    "plugins": _plugins,
    "js": _js,
    "in-process": _in_process,
    "skills": _skills,
}
