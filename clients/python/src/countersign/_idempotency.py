"""Names one model response, in a way that survives saving and loading its history."""

import hashlib
import uuid
from collections.abc import Sequence

from pydantic_ai import DeferredToolRequests
from pydantic_ai.messages import ModelMessage, ModelResponse, ToolReturnPart, UserPromptPart
from pydantic_core import to_json


def idempotency_key(requests: DeferredToolRequests, messages: Sequence[ModelMessage]) -> str:
    """The same for a restarted agent, and different for any later call, however alike."""
    approvals = sorted(call.tool_call_id for call in requests.approvals)
    calls = sorted(call.tool_call_id for call in requests.calls)
    responses = [(at, each) for at, each in enumerate(messages) if isinstance(each, ModelResponse)]
    position, response = responses[-1] if responses else (0, ModelResponse(parts=[]))
    if not {*approvals, *calls} <= {call.tool_call_id for call in response.tool_calls}:
        # A tool made these calls, so nothing tells a restart from a repeat. Asking again is the safe side.
        return uuid.uuid4().hex

    asked = [
        part.timestamp
        for message in messages[:position]
        for part in message.parts
        if isinstance(part, UserPromptPart | ToolReturnPart)
    ]
    identity = [
        response.timestamp,
        response.provider_response_id,
        # Two runs in one instant. Not the context's run id, which a restart changes.
        response.run_id,
        # Two steps of one run in one instant.
        sum(each.run_id == response.run_id for _, each in responses),
        # A cached response, given again to a later prompt.
        max((moment.timestamp() for moment in asked), default=None),
        approvals,
        calls,
    ]
    return hashlib.sha256(to_json(identity)).hexdigest()
