"""The calls to /api/memory. Unlike an approval, each gives up within its timeout."""

import json
import logging
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import Any, Literal, TypeVar

import anyio
import httpx2
from pydantic import BaseModel

from .._http import FIRST_PAUSE_SECONDS, connect, log, may_pass, retry_after
from .._settings import Endpoint, read_count, read_endpoint, read_seconds

MAX_TEXT_LENGTH = 8192
BUDGET_BYTES = {"least": 512, "most": 32768}
NOT_LET_IN = (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN)


class Answer(BaseModel, strict=True, extra="allow"):
    """Has what shows that a call worked, and keeps whatever else came."""


class Hits(Answer):
    hits: list[Any]


class Remembered(Answer):
    records: list[Any]


class Packet(Answer):
    status: Literal["ready", "empty"]
    content: str | None


class Captured(Answer):
    position: int


class Flushed(Answer):
    current_cursor: int


AnswerT = TypeVar("AnswerT", bound=Answer)


class MemoryCallError(Exception):
    """Its message can be logged. `detail` cannot: it is the server's words, which may quote what was sent."""

    def __init__(self, trouble: str, *, status: int | None = None, detail: str = "") -> None:
        super().__init__(trouble)
        self.status = status
        self.detail = detail

    @property
    def may_pass(self) -> bool:
        return self.status is None or may_pass(self.status)


class MemoryTimeoutError(MemoryCallError):
    pass


@dataclass
class MemoryApi:
    """Shared by all the runs of an agent."""

    endpoint: Endpoint
    timeout: float
    context_bytes: int
    _not_before: float = 0
    _warned: set[str] = field(default_factory=set)

    async def search(self, scope: str, query: str, limit: int, mode: str) -> Hits:
        return await self._call("memory/search", Hits, scope_id=scope, query=query, limit=limit, mode=mode)

    async def remember(self, scope: str, text: str, kind: str, reason: str | None) -> Remembered:
        return await self._call(
            "memory/remember", Remembered, scope_id=scope, text=text, kind=kind, reason=reason
        )

    async def prepare(self, scope: str, query: str) -> Packet:
        budget = self.context_bytes
        packet = await self._call("context/prepare", Packet, scope_id=scope, query=query, max_bytes=budget)
        if len((packet.content or "").encode()) > budget:
            raise MemoryCallError("a context larger than was asked for")
        return packet

    async def capture(self, scope: str, source_id: str, content: str, metadata: dict[str, Any]) -> Captured:
        return await self._call(
            "sources/content",
            Captured,
            scope_id=scope,
            source_id=source_id,
            content=content,
            metadata=metadata,
        )

    async def flush(self, scope: str) -> Flushed:
        return await self._call("memory/flush", Flushed, scope_id=scope)

    def report(self, error: MemoryCallError) -> None:
        """Warns once of each kind of trouble, so that an outage does not flood the log."""
        if error.status in NOT_LET_IN:
            message = (
                "Countersign's memory refused the key (%s). Carrying on without it. Check the agent's key."
            )
        else:
            message = "Countersign's memory failed (%s). Carrying on without it."
        log.log(logging.DEBUG if message in self._warned else logging.WARNING, message, error)
        self._warned.add(message)

    async def _call(self, path: str, kind: type[AnswerT], /, **body: object) -> AnswerT:
        try:
            with anyio.fail_after(self.timeout):
                response = await self._post(path, json.dumps(body), time.monotonic() + self.timeout)
        except TimeoutError:
            raise MemoryTimeoutError(f"no answer in {self.timeout:g} s") from None
        except httpx2.HTTPError as error:
            raise MemoryCallError(type(error).__name__) from error
        status = response.status_code
        if not response.is_success:
            raise MemoryCallError(f"HTTP {status}", status=status, detail=_detail_of(response))
        try:
            return kind.model_validate_json(response.content)
        except ValueError as error:
            raise MemoryCallError("an answer that cannot be read", status=status) from error

    async def _post(self, path: str, body: str, deadline: float) -> httpx2.Response:
        """Waits out a Retry-After if there is time to. Until it has passed, no run calls."""
        async with connect(self.endpoint, "/api/memory/v1") as http:
            while self._not_before < deadline:
                await anyio.sleep(max(0, self._not_before - time.monotonic()))
                response = await http.post(path, content=body, timeout=None)
                if not (may_pass(response.status_code) and "retry-after" in response.headers):
                    return response
                pause = max(retry_after(response), FIRST_PAUSE_SECONDS)
                self._not_before = max(self._not_before, time.monotonic() + pause)
        raise MemoryCallError("told to try later")


def open_api(
    url: str | None,
    api_key: str | None,
    allow_insecure_http: bool | None,
    timeout: float | None,
    context_bytes: int | None,
) -> MemoryApi:
    return MemoryApi(
        read_endpoint(url, api_key, allow_insecure_http),
        read_seconds(timeout, "timeout", default=10, variable="COUNTERSIGN_MEMORY_TIMEOUT"),
        read_count(context_bytes, "context_bytes", default=8000, **BUDGET_BYTES),
    )


def _detail_of(response: httpx2.Response) -> str:
    with suppress(ValueError, KeyError, TypeError):
        return str(response.json()["error"]["message"])[:500]
    return ""
