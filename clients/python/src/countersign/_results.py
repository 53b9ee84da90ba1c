"""Puts decisions in Pydantic AI's terms, and in words for the model."""

from typing import Any

from pydantic_ai import DeferredToolRequests, DeferredToolResults, ToolApproved, ToolDenied, ToolReturn
from pydantic_ai.exceptions import ToolFailed

from . import _exact_json
from ._answer import Answer, Approved, Denied, Returned, Review, Unanswered

EDIT_NOTE = "countersign_edit_note"
"""Where an edited call's metadata holds what to tell the model, until that call is about to run."""
EDIT_NOTE_OPENING = "A reviewer edited your call to"


def to_results(answer: Answer, requests: DeferredToolRequests) -> DeferredToolResults | None:
    if answer.results is None:
        return None
    decisions = answer.results.approvals | answer.results.calls
    approvals: dict[str, Any] = {}
    calls: dict[str, Any] = {}
    metadata = answer.results.metadata
    for review in answer.reviews:
        call_id = review.tool_call_id
        match decisions[call_id]:
            case Approved(edited=True, override_args=args):
                approvals[call_id] = ToolApproved(override_args=args)
                metadata[call_id][EDIT_NOTE] = _edit_note(review, metadata[call_id].get("rationale"))
            case Approved():
                approvals[call_id] = ToolApproved()
            case Denied(message=message):
                approvals[call_id] = ToolDenied(_refusal(review, message))
            case Returned(return_value=value):
                calls[call_id] = ToolReturn(value)
            case Unanswered(message=message):
                # A ModelRetry would ask for the call again, and end the run once its retries were spent.
                calls[call_id] = ToolFailed(_refusal(review, message))
    return requests.build_results(approvals=approvals, calls=calls, metadata=metadata)


def timed_out(requests: DeferredToolRequests) -> DeferredToolResults:
    message = "The call was not released in time, so it was not run."
    return requests.build_results(
        approvals={call.tool_call_id: ToolDenied(message) for call in requests.approvals},
        calls={call.tool_call_id: ToolFailed(message) for call in requests.calls},
    )


def _refusal(review: Review, message: str) -> str:
    """A bare rationale would read as the tool's output. The server's other messages explain themselves."""
    return f"The call was denied and not run. Reason: {message}" if review.status == "denied" else message


def _edit_note(review: Review, rationale: str | None) -> str:
    return (
        f"{EDIT_NOTE_OPENING} {review.tool_name} ({review.tool_call_id}). Its result is for "
        f"{_exact_json.dumps(review.args)}, not for the arguments you gave. Do not repeat the original call."
        + (f" Reason: {rationale}" if rationale else "")
    )
