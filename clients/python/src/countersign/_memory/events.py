"""Writes one step of a run as a captured event, within a byte budget."""

from typing import Any

from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart

from .. import _exact_json
from .._submission import args_text

SCHEMA = "powercontext.pydantic-ai-capture-event/v1"
CHARACTERS_PER_CALL = 64


def response_payload(response: ModelResponse) -> dict[str, Any]:
    """Only what the model said and called. Its thinking is never read."""
    return {
        "text": "\n\n".join(part.content for part in response.parts if isinstance(part, TextPart)),
        "tool_calls": [call_payload(call, _arguments_of(call)) for call in response.tool_calls],
    }


def call_payload(call: ToolCallPart, arguments: object) -> dict[str, Any]:
    return {"tool": call.tool_name, "tool_call_id": call.tool_call_id, "arguments": arguments}


def event_text(event: str, payload: dict[str, Any], sequence: int, budget: int) -> str:
    """Whole JSON of the same shape, whatever has to be cut: the longest values lose their ends."""
    room = budget
    while True:
        text = _exact_json.dumps({"event": event, "payload": payload, "schema": SCHEMA, "sequence": sequence})
        if len(text.encode()) <= budget:
            return text
        payload = _cut_fields(payload, room)
        room = room * 9 // 10


def _cut_fields(fields: dict[str, Any], room: int) -> dict[str, Any]:
    return {
        name: [_cut_fields(call, room) for call in value[: room // CHARACTERS_PER_CALL]]
        if name == "tool_calls"
        else _cut(value, room)
        for name, value in fields.items()
    }


def _cut(value: object, room: int) -> object:
    text = value if isinstance(value, str) else _exact_json.dumps(value)
    return value if len(text) <= room else text[:room] + "…"


def _arguments_of(call: ToolCallPart) -> object:
    """Parsed where they can be, so that redaction sees their keys."""
    text = args_text(call)
    try:
        return _exact_json.loads(text)
    except ValueError:
        return text
