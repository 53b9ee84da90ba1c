"""Reads the server's answers, and believes one only if every part of it agrees with what was sent.

Pydantic AI's own parser is too kind for this: it takes `true` for an approval, and it ignores a misspelt
`override_args`, which would run the call that a person had changed.
"""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, ValidationError
from pydantic_ai.messages import ToolCallPart

from . import _exact_json
from ._errors import BadAnswerError
from ._submission import Submission, args_text


class _Closed(BaseModel, strict=True, extra="forbid"):
    """What releases a call may hold nothing that we do not understand."""


class Approved(_Closed):
    kind: Literal["tool-approved"]
    override_args: dict[str, Any] = Field(default_factory=dict)

    @property
    def edited(self) -> bool:
        return "override_args" in self.model_fields_set


class Denied(_Closed):
    kind: Literal["tool-denied"]
    message: str


class Returned(_Closed):
    kind: Literal["tool-return"]
    return_value: Any


class Unanswered(_Closed):
    kind: Literal["model-retry"]
    message: str


class Results(BaseModel, strict=True):
    approvals: dict[str, Annotated[Approved | Denied, Field(discriminator="kind")]]
    calls: dict[str, Annotated[Returned | Unanswered, Field(discriminator="kind")]]
    metadata: dict[str, dict[str, Any]]


class Review(BaseModel, strict=True):
    tool_name: str
    tool_call_id: str
    args: dict[str, Any]
    original_args: dict[str, Any] | None = None
    status: str
    url: str


class Answer(BaseModel, strict=True):
    id: str = Field(pattern=r"^req_[\w-]+$")
    status: Literal["pending", "resolved"]
    held: bool = False
    reviews: list[Review]
    results: Results | None = None


def read_answer(content: bytes, submission: Submission, request_id: str | None) -> Answer:
    try:
        answer = Answer.model_validate(_exact_json.loads(content))
        _require(request_id in (None, answer.id), "it is about another request")
        _check(answer, submission)
    except ValueError as error:
        raise BadAnswerError(f"Countersign's answer cannot be trusted: {_cause(error)}.") from error
    return answer


def _check(answer: Answer, submission: Submission) -> None:
    calls = {call.tool_call_id: call for call in submission.calls}
    reviewed = [review.tool_call_id for review in answer.reviews]
    _require(sorted(reviewed) == sorted(calls), "its reviews are not of the calls that were sent")
    for review in answer.reviews:
        _require(_is_of(review, calls[review.tool_call_id]), f"{review.tool_call_id!r} is another call")

    results, requests = answer.results, submission.requests
    _require((results is not None) == (answer.status == "resolved"), "its status and its results disagree")
    if results is None:
        return
    _require(not answer.held, "it has results while releases are stopped")
    _require(
        results.approvals.keys() == {call.tool_call_id for call in requests.approvals}
        and results.calls.keys() == {call.tool_call_id for call in requests.calls}
        and results.metadata.keys() == calls.keys(),
        "its results are not for exactly the calls that were sent",
    )
    decisions = results.approvals | results.calls
    for review in answer.reviews:
        call_id = review.tool_call_id
        _require(_agrees(decisions[call_id], review), f"the result for {call_id!r} contradicts its review")


def _is_of(review: Review, call: ToolCallPart) -> bool:
    proposed = review.args if review.original_args is None else review.original_args
    return review.tool_name == call.tool_name and _same(proposed, _exact_json.loads(args_text(call)))


def _agrees(decision: Approved | Denied | Returned | Unanswered, review: Review) -> bool:
    match decision:
        case Approved(edited=True):
            return review.status == "edited" and _same(decision.override_args, review.args)
        case Approved():
            return review.status == "approved" and review.original_args is None
        case Returned():
            return review.status == "answered"
        case _:
            return review.status != "pending"


def _same(one: object, other: object) -> bool:
    return _exact_json.dumps(one) == _exact_json.dumps(other)


def _require(condition: bool, otherwise: str) -> None:
    if not condition:
        raise ValueError(otherwise)


def _cause(error: ValueError) -> str:
    if not isinstance(error, ValidationError):
        return str(error)
    first = error.errors()[0]
    return f"{'.'.join(map(str, first['loc'])) or 'the body'}: {first['msg']}"
