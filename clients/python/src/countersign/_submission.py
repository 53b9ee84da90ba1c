"""What is sent for review."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from pydantic_ai import DeferredToolRequests, ToolDefinition
from pydantic_ai.messages import ToolCallPart
from pydantic_core import to_json


@dataclass(frozen=True)
class Submission:
    requests: DeferredToolRequests
    key: str
    extras: Mapping[str, Any]
    tools: Mapping[str, ToolDefinition] = field(default_factory=dict)

    @property
    def calls(self) -> list[ToolCallPart]:
        return [*self.requests.approvals, *self.requests.calls]

    def body(self) -> bytes:
        used = {call.tool_name for call in self.calls}
        body = {
            "approvals": [_call_json(call) for call in self.requests.approvals],
            "calls": [_call_json(call) for call in self.requests.calls],
            "metadata": self.requests.metadata,
            "tools": {
                name: {"description": tool.description, "parameters": tool.parameters_json_schema}
                for name, tool in self.tools.items()
                if name in used
            },
            **self.extras,
        }
        # Metadata and schemas can hold any Python value, and are no reason to fail a review.
        return to_json(body, serialize_unknown=True, bytes_mode="base64", inf_nan_mode="strings")


def args_text(call: ToolCallPart) -> str:
    """The model's own text where there is one: `args_as_json_str` would respell its numbers."""
    if not call.args:
        return "{}"
    return call.args if isinstance(call.args, str) else to_json(call.args).decode()


def _call_json(call: ToolCallPart) -> dict[str, str]:
    return {"tool_name": call.tool_name, "tool_call_id": call.tool_call_id, "args": args_text(call)}
