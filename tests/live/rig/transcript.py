"""Reads a request to a model, in any of the four APIs that the clients speak."""

import json
import re
from collections.abc import Iterator
from typing import Any

Json = dict[str, Any]


def prompt_for(script: str) -> str:
    """The prompt that makes the model play `script`."""
    return f"RUN-{script}-END"


def script_name(request: Json) -> str | None:
    found = re.search(r"RUN-(\w+)-END", json.dumps([request.get(key) for key in ("messages", "input", "contents")]))
    return found[1] if found else None


def tool_results(request: Json) -> list[str]:
    """What the client told the model about each tool call so far."""
    results = []
    for message in request.get("messages", []):
        content = message.get("content")
        if message.get("role") == "tool":
            results.append(content)
        elif isinstance(content, list):
            results += [part.get("content", "") for part in content if part.get("type") == "tool_result"]
    results += [item["output"] for item in request.get("input", []) if item.get("type", "").endswith("call_output")]
    for content in request.get("contents", []):
        results += [part["functionResponse"]["response"] for part in content["parts"] if "functionResponse" in part]
    return ["\n".join(strings(result)) for result in results]


def strings(value: object) -> Iterator[str]:
    """Every string inside a JSON value."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings(item)


def first_object(text: str) -> Json:
    """The JSON object in a tool result, which clients wrap in text of their own."""
    if "{" not in text:
        raise AssertionError(f"no JSON object in the tool result:\n{text}")
    found: Json = json.JSONDecoder().raw_decode(text, text.index("{"))[0]
    return found
