"""The library's calls: Python arguments in, the component's JSON report out."""

from __future__ import annotations

import dataclasses
import json
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypedDict, cast

from . import _imports, _sandbox
from ._consent import Consent
from ._error import HostsenseError
from ._system import text
from ._values import Err, Some
from .reports import Detection, Inventory, LaunchVerdict, Readiness, Response, Vetting

if TYPE_CHECKING:
    from typing_extensions import Unpack

_CONTEXT_KEYS = ("tools", "skills", "prompt", "mcp_client", "hook_input")
_RESULT_FIELDS = {"json", "kind", "message", "hint"}
_NO_CONSENT = Consent()


class Options(TypedDict, total=False):
    """The keyword arguments that every call takes. `None` is the same as leaving one out."""

    tools: Sequence[str] | None
    """The names of the model's tools. Left out means "not known", which differs from an empty list."""
    skills: Sequence[str] | None
    """The names of the model's skills."""
    prompt: str | None
    """The model's system prompt."""
    mcp_client: Mapping[str, Any] | None
    """`name`, `version` and `capabilities` of the MCP client that the caller serves."""
    hook_input: Mapping[str, Any] | None
    """The object that a hook got on standard input."""
    snapshot: Mapping[str, Any] | str | None
    """A whole world, parsed or as JSON text, to read in place of this machine."""
    as_world: str | None
    """A built-in world, such as `cowork` or `windows`, to answer for in place of this machine."""
    deny: Sequence[Literal["env", "fs", "process", "record"]] | None
    """Capabilities to withhold. What depended on them becomes unknown."""
    answers: Mapping[str, str] | None
    """Answers to earlier questions, by question id."""
    prompting: Literal["return", "auto", "off", "terminal"] | None
    """`return`, the default, hands a question back. `auto` prompts if a person is there; `off` takes the default."""
    explain: bool | None
    """Whether to give the reasons that are otherwise kept quiet."""


def detect(**options: Unpack[Options]) -> Detection:
    """Which agent runs this process, in which environment, and how the user can be asked."""
    return cast(Detection, _call("detect", [], options))


def plugins(**options: Unpack[Options]) -> Inventory:
    """Which plugins and skills the session loads, and why not the others."""
    return cast(Inventory, _call("plugins", [], options))


def check(
    profile: str | os.PathLike[str],
    *,
    source: str | None = None,
    settings: Mapping[str, str] | None = None,
    task: str | None = None,
    allow_run: bool = False,
    **options: Unpack[Options],
) -> Readiness:
    """The provider, integrations and preflight checks of one product.

    `profile` is a built-in name or the path of a TOML file; with the TOML text as `source`, it is the name in errors.
    Only `allow_run` lets the profile's `run` probes start their commands.
    """
    consent = Consent(inputs=[_path(profile)], run=allow_run is True)
    return cast(Readiness, _call("check", [_profile(profile, source, settings, task)], options, consent))


def spawn(
    program: str, *, target_version: str | None = None, probe: bool = False, **options: Unpack[Options]
) -> LaunchVerdict:
    """Whether launching the agent `program` from here will work. Only `probe` ever starts it."""
    launch = _wit_record(program=_string(program), target_version=_optional(target_version), probe=bool(probe))
    return cast(LaunchVerdict, _call("spawn", [launch], options, Consent(probe=bool(probe))))


def ask(
    text: str,
    choices: Mapping[str, str] | Sequence[str],
    *,
    id: str = "choice",
    default: str | None = None,
    **options: Unpack[Options],
) -> Response:
    """Puts a question, or hands it back. `choices` are ids, or labels by id."""
    labels = _pairs(choices) if isinstance(choices, Mapping) else [(name, name) for name in _strings(choices)]
    records = [_wit_record(id=name, label=label, description="") for name, label in labels]
    inquiry = _wit_record(id=_string(id), text=_string(text), choices=records, default_choice=_optional(default))
    return cast(Response, _call("ask", [inquiry], options))


def recover(
    step: str,
    error: str,
    *,
    suggestion: str | None = None,
    previous_fixes: Sequence[str] = (),
    default: str | None = None,
    **options: Unpack[Options],
) -> Response:
    """Asks how to go on after a failed step. The question's id is `recover`, and the caller acts on the answer."""
    failure = _wit_record(
        step=_string(step),
        error=_string(error),
        suggestion=_optional(suggestion),
        previous_fixes=_strings(previous_fixes),
        default_choice=_optional(default),
    )
    return cast(Response, _call("recover", [failure], options))


def vet(
    profile: str | os.PathLike[str],
    integration: str,
    path: str | os.PathLike[str],
    *,
    against: str | os.PathLike[str] | None = None,
    format: str | None = None,
    validator: Callable[[Path], str | None] | None = None,
    **options: Unpack[Options],
) -> Vetting:
    """Checks the result that an integration left at `path`, by the profile's rules.

    If it passes them, `validator` is called with `path`, and returns its objection or `None`.
    """
    result, built_in = _path(path), None if against is None else _path(against)
    consent = Consent(inputs=[name for name in (_path(profile), result, built_in) if name is not None])

    def submit(objection: str | None) -> Vetting:
        submission = _wit_record(
            integration=_string(integration),
            path=result,
            against=_optional(built_in),
            format=_optional(format),
            objection=_optional(objection),
        )
        return cast(Vetting, _call("vet", [_profile(profile), submission], options, consent))

    vetting = submit(None)
    objection = validator(Path(path)) if validator and vetting["accepted"] else None
    return vetting if objection is None else submit(objection)


def record(args: Sequence[str], **options: Unpack[Options]) -> dict[str, Any]:
    """The snapshot of all that a command line, such as `["check", "waggle"]`, reads. It holds no secrets."""
    _refuse_unknown("record", options)
    # There is no typed export for this, so the options become flags, and their JSON the files that those name.
    texts = {"snapshot": _snapshot(options), "context": _context(options)}
    files = {f"<{flag}>": _string(value) for flag, value in texts.items() if value is not None}
    named = [f"--{flag}=<{flag}>" for flag, value in texts.items() if value is not None]
    line = ["record", "--json", *named, *_flags(options), *_strings(args)]
    consent = Consent.of_command_line(line)
    # Standard input is the embedder's, and may be a protocol.
    consent = dataclasses.replace(consent, inputs=set(consent.inputs) - {"-"})
    imports = _imports.live(consent, files)
    outcome = _sandbox.bundled().call("detect/command.run", [line, False], imports, {"stdout", "code"})
    if not outcome["stdout"].startswith("{"):
        raise HostsenseError("usage", "help and the version cannot be recorded")
    printed: dict[str, Any] = json.loads(outcome["stdout"])
    if outcome["code"]:
        raise HostsenseError(printed["error"]["kind"], printed["error"]["message"], printed["error"]["hint"])
    return printed


def _flags(options: Options) -> list[str]:
    flags = [f"--deny={what}" for what in _strings(options.get("deny") or ())]
    flags += [f"--answer={question}={answer}" for question, answer in _pairs(options.get("answers") or {})]
    if (world := options.get("as_world")) is not None:
        flags.append(f"--as={_string(world)}")
    if options.get("explain"):
        flags.append("--explain")
    if options.get("prompting") == "off":
        flags.append("--no-input")
    return flags


def _refuse_unknown(name: str, options: Options) -> None:
    if unknown := sorted(options.keys() - Options.__annotations__.keys()):
        raise TypeError(f"{name}() got an unexpected keyword argument {unknown[0]!r}")


def _call(name: str, args: list[object], options: Options, consent: Consent = _NO_CONSENT) -> Any:
    _refuse_unknown(name, options)
    request = _request(options, consent.run)
    has_hook_input = options.get("hook_input") is not None
    consent = dataclasses.replace(consent, denied=options.get("deny") or (), has_hook_input=has_hook_input)
    result = _sandbox.bundled().call(f"detect/api.{name}", [*args, request], _imports.live(consent), _RESULT_FIELDS)
    if isinstance(result, Err):
        raise HostsenseError(**result.value)
    return json.loads(result.value["json"])


def _request(options: Options, allow_run: bool) -> dict[str, object]:
    attributes = {"as": options.get("as_world"), "allow-run": "true" if allow_run else None}
    return _wit_record(
        snapshot=_optional(_snapshot(options)),
        context=_optional(_context(options)),
        deny=_strings(options.get("deny") or ()),
        answers=_pairs(options.get("answers") or {}),
        prompting=_optional(options.get("prompting") or "return"),
        explain=bool(options.get("explain")),
        attributes=_pairs({name: value for name, value in attributes.items() if value is not None}),
    )


def _snapshot(options: Options) -> str | None:
    snapshot = options.get("snapshot")
    return _json(snapshot) if isinstance(snapshot, Mapping) else snapshot


def _context(options: Options) -> str | None:
    context = {key: value for key, value in options.items() if key in _CONTEXT_KEYS and value is not None}
    return _json(context) if context else None


def _profile(
    name: str | os.PathLike[str],
    source: str | None = None,
    settings: Mapping[str, str] | None = None,
    task: str | None = None,
) -> dict[str, object]:
    return _wit_record(
        name=_path(name), source=_optional(source), settings=_pairs(settings or {}), task=_optional(task)
    )


def _wit_record(attributes: Sequence[tuple[str, str]] = (), **fields: object) -> dict[str, object]:
    return {**{name.replace("_", "-"): value for name, value in fields.items()}, "attributes": list(attributes)}


def _json(value: object) -> str:
    def plain(other: object) -> object:
        if isinstance(other, Mapping):
            return dict(other)
        if isinstance(other, Iterable) and not isinstance(other, bytes):
            return list(other)
        raise TypeError(f"cannot write a {type(other).__name__} as JSON")

    return json.dumps(value, ensure_ascii=False, default=plain)


def _string(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(f"expected a str, got {type(value).__name__}")
    return value


def _strings(values: Sequence[str]) -> list[str]:
    if isinstance(values, str):
        raise TypeError("expected a list of str, got one str")
    return [_string(value) for value in values]


def _pairs(mapping: Mapping[str, str]) -> list[tuple[str, str]]:
    return [(_string(key), _string(value)) for key, value in mapping.items()]


def _optional(value: str | None) -> Some | None:
    return None if value is None else Some(_string(value))


def _path(path: str | os.PathLike[str]) -> str:
    return text(os.fspath(path))
