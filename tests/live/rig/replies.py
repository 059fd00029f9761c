"""A model's streamed reply in each API: one tool call, or the word "done"."""

import json
from typing import Any, NamedTuple

from .transcript import Json


class Call(NamedTuple):
    """A tool call. A name with a slash is `namespace/name`."""

    name: str
    arguments: dict[str, Any]


def stream(path: str, call: Call | None, turn: int) -> str:
    """The server-sent events that answer a request to `path`."""
    if "/messages" in path:
        return _events(_anthropic(call, turn))
    if "/responses" in path:
        return _events(_responses(call, turn))
    if "/chat/" in path:
        return _events(_chat(call, turn)) + "data: [DONE]\n\n"
    return _events([gemini(call)])


def gemini(call: Call | None) -> Json:
    part: Json = {"functionCall": {"name": call.name, "args": call.arguments}} if call else {"text": "done"}
    return {
        "candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}],
        "usageMetadata": {"promptTokenCount": 1, "candidatesTokenCount": 1, "totalTokenCount": 2},
    }


def _events(events: list[Json]) -> str:
    return "".join(
        (f"event: {event['type']}\n" if "type" in event else "") + f"data: {json.dumps(event)}\n\n" for event in events
    )


def _anthropic(call: Call | None, turn: int) -> list[Json]:
    block: Json = {"type": "text", "text": ""}
    delta = {"type": "text_delta", "text": "done"}
    if call:
        block = {"type": "tool_use", "id": f"toolu_{turn}", "name": call.name, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call.arguments)}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{turn}", "type": "message", "role": "assistant", "model": "mock", "content": []}
    return [
        {"type": "message_start", "message": {**message, "stop_reason": None, "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": "tool_use" if call else "end_turn"}, "usage": usage},
        {"type": "message_stop"},
    ]


def _responses(call: Call | None, turn: int) -> list[Json]:
    item: Json = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "done"}]}
    if call:
        namespace, _, name = call.name.rpartition("/")
        item = {"type": "function_call", "call_id": f"call_{turn}", "name": name}
        item["arguments"] = json.dumps(call.arguments)
        if namespace:
            item["namespace"] = namespace
    usage = {"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}
    return [
        {"type": "response.created", "response": {"id": f"resp_{turn}"}},
        {"type": "response.output_item.done", "item": {"id": f"item_{turn}", **item}},
        {"type": "response.completed", "response": {"id": f"resp_{turn}", "usage": usage}},
    ]


def _chat(call: Call | None, turn: int) -> list[Json]:
    delta: Json = {"content": "done"}
    if call:
        function = {"name": call.name, "arguments": json.dumps(call.arguments)}
        delta = {"tool_calls": [{"index": 0, "id": f"call_{turn}", "type": "function", "function": function}]}
    chunk = {"id": f"chat_{turn}", "object": "chat.completion.chunk", "created": 1, "model": "mock"}
    end = {"index": 0, "delta": {}, "finish_reason": "tool_calls" if call else "stop"}
    return [
        {**chunk, "choices": [{"index": 0, "delta": {"role": "assistant", **delta}}]},
        {**chunk, "choices": [end], "usage": {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}},
    ]
