"""One execution of an approved call, from its claim to its report."""

import uuid
from dataclasses import dataclass
from typing import Any, Literal

import anyio
import httpx2
from pydantic import BaseModel, ValidationError
from pydantic_ai.exceptions import ToolFailed
from pydantic_core import to_jsonable_python

from . import _exact_json
from ._errors import BadAnswerError, CountersignError, RefusedError
from ._http import log, send

REPORT_SECONDS = 5
STOPPED_PAUSE_SECONDS = 1
ADDED = "(set after approval)"
"""Stands for a value that the reviewer never saw. It may be a secret, and the chain forgets nothing."""


class _OpenRun(BaseModel):
    status: Literal["unknown"]


class _Claimed(BaseModel):
    id: str
    run: _OpenRun


@dataclass
class Run:
    review_id: str
    args: dict[str, Any]
    """As they came to be validated, which is how a reviewer sees them."""
    validated: dict[str, Any]
    failed: bool = False

    def note_final(self, final: dict[str, Any]) -> None:
        """Validation only respells arguments. Whatever has changed them since then is a real difference."""
        before, after = self.validated, snapshot(final)
        for name in before.keys() - after.keys():
            self.args.pop(name, None)
        for name, value in after.items():
            if name not in before or before[name] != value:
                self.args[name] = value if name in self.args else ADDED
        self.validated = after

    async def claim(self, http: httpx2.AsyncClient) -> None:
        body = {"claimant": uuid.uuid4().hex}
        while True:
            try:
                return self._check(await send(http, "POST", f"reviews/{self.review_id}/claim", json=body))
            except RefusedError as refusal:
                if refusal.code == "already_claimed":
                    raise ToolFailed(f"The call was not run again. {refusal.detail}") from refusal
                if refusal.code != "stopped":
                    raise
            await anyio.sleep(STOPPED_PAUSE_SECONDS)

    async def report(self, http: httpx2.AsyncClient) -> None:
        """Never raises: the tool has run, and its result must reach the model."""
        body = _exact_json.dumps({"status": "failed" if self.failed else "succeeded", "args": self.args})
        trouble = "no answer"
        with anyio.move_on_after(REPORT_SECONDS, shield=True):
            try:
                await send(http, "POST", f"reviews/{self.review_id}/outcome", content=body)
                return
            except CountersignError as error:
                trouble = str(error)
        log.warning(
            "The outcome of %s could not be reported, and shows as unknown: %s", self.review_id, trouble
        )

    def _check(self, answer: bytes) -> None:
        try:
            granted = _Claimed.model_validate_json(answer).id == self.review_id
        except ValidationError:
            granted = False
        if not granted:
            raise BadAnswerError("Countersign's answer cannot be trusted: it does not grant the claim.")


def snapshot(args: dict[str, Any]) -> dict[str, Any]:
    plain: dict[str, Any] = to_jsonable_python(
        args, serialize_unknown=True, bytes_mode="base64", inf_nan_mode="strings"
    )
    return plain
