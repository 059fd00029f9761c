"""The reports, as `--json` prints them. `None` means unknown. Sets of ids can grow, and so can a report's keys."""

from __future__ import annotations

from typing import Any, Literal, TypedDict


class Notice(TypedDict):
    """Something that was skipped or assumed on the way."""

    message: str


class Report(TypedDict):
    """What every report has."""

    schema: int
    warnings: list[Notice]


class Agent(TypedDict):
    id: str
    name: str
    version: str | None
    session_id: str | None
    surface: str | None
    confidence: str


class Evidence(TypedDict):
    source: str
    key: str
    field: str
    supports: str
    overruled: bool
    note: str | None


class Detection(Report):
    """Where the caller runs."""

    agent: Agent | None
    chain: list[str]
    chain_ordered: bool
    environment: str
    role: str | None
    attended: bool | None
    ci: bool | None
    network: str | None
    ask: str
    evidence: list[Evidence]


class Plugin(TypedDict):
    id: str
    name: str
    version: str | None
    path: str | None
    scope: str | None
    state: str
    reason: str


class Skill(TypedDict):
    id: str
    name: str
    description: str | None
    version: str | None
    triggers: list[str]
    path: str | None


class Inventory(Report):
    """The plugins and skills of a session."""

    loaded: list[str]
    plugins: list[Plugin]
    skills: list[Skill]


class Choice(TypedDict):
    id: str
    label: str
    description: str


class Question(TypedDict):
    """A question that is still open. Call again with `answers={question["id"]: choice["id"]}`."""

    id: str
    text: str
    options: list[Choice]
    choices: list[Choice]
    recommended: str | None
    tool_input: dict[str, Any]


class Check(TypedDict):
    id: str
    name: str
    severity: str
    passed: bool | None
    detail: str
    fix: str | None


class Integration(TypedDict):
    id: str
    status: str
    version: str | None
    use: str | None
    fallback: str
    serves: list[str]
    name: str | None
    description: str | None
    triggers: list[str]
    detail: str


class Readiness(Report):
    """A profile, checked against the session."""

    profile: str
    status: Literal["ready", "blocked", "needs-input"]
    ready: bool
    critical_failures: int
    execution_environment: str
    labels: dict[str, str]
    detection: Detection
    active_provider: str | None
    candidates: list[str]
    load: str | None
    config: dict[str, Any]
    missing_config: list[str]
    config_lookup: str | None
    integrations: list[Integration]
    integration_override: str
    checks: list[Check]
    next_action: str | None
    question: Question | None
    needs: list[str]


class LaunchVerdict(Report):
    """Whether launching an agent from here will work."""

    program: str
    verdict: Literal["ok", "blocked", "unknown"]
    reason: str | None
    version: str | None
    path: str | None
    nested: bool | None
    unset_env: list[str]
    detail: str
    fix: str | None


class Response(Report):
    """What came of asking."""

    status: Literal["answered", "needs-input", "cancelled"]
    answer: str | None
    answered_by: str | None
    channel: str
    question: Question | None


class Vetting(Report):
    """Whether an integration's result may be used."""

    integration: str
    accepted: bool
    fallback: str
    reason: str | None
    results: list[Any] | None
    duplicates: int
