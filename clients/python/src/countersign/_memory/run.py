"""What memory does unasked during one run. All of it fails open."""

import time
import uuid
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import anyio
from pydantic_ai import RunContext
from pydantic_ai.messages import UserPromptPart

from .api import MAX_TEXT_LENGTH, MemoryApi, MemoryCallError, MemoryTimeoutError
from .events import event_text
from .recall import latest_prompt, recalled_part
from .redaction import Redactor

MOST_UNSENT_EVENTS = 200
REST_TIMEOUTS = 6
"""After a timeout the run leaves memory alone for this many more, or a silent server would slow each step."""


@dataclass(frozen=True)
class CaptureSettings:
    event_bytes: int
    flush_every: int


class MemoryRun:
    def __init__(self, api: MemoryApi, scope: str, capture: CaptureSettings | None, ctx: RunContext[Any]):
        self.prompt = latest_prompt(ctx)
        self._api = api
        self._scope = scope
        self._capture = capture
        self._redactor = Redactor(api.endpoint.api_key)
        self._metadata = {"run_id": ctx.run_id, "conversation_id": ctx.conversation_id}
        self._resting_until = 0.0

        self._has_recalled = False
        self._recalled: UserPromptPart | None = None

        # Not the run's id, which its caller may choose and use again.
        self._source = uuid.uuid4().hex
        self._sequence = 0
        self._unsent: deque[tuple[str, str]] = deque(maxlen=MOST_UNSENT_EVENTS)
        self._sending = anyio.Lock()
        self._unflushed = 0
        self._position = 0

    async def recall(self) -> UserPromptPart | None:
        """Asks once, whatever comes of it."""
        if self.prompt and not self._has_recalled and not self._is_resting():
            query = self._redactor.hide_secrets(self.prompt)[:MAX_TEXT_LENGTH]
            with self._failing_open():
                if content := (await self._api.prepare(self._scope, query)).content:
                    self._recalled = recalled_part(content)
        self._has_recalled = True
        return self._recalled

    async def capture(self, event: str, describe: Callable[[], dict[str, Any]]) -> None:
        """Returns once the event is stored, so that a review that follows from it can show it."""
        if not self._capture:
            return
        async with self._sending:
            self._sequence += 1
            with self._failing_open():
                payload = self._redactor.redact(describe())
                text = event_text(event, payload, self._sequence, self._capture.event_bytes)
                self._unsent.append((f"{self._source}:{self._sequence}", text))
            await self._deliver(flush_from=self._capture.flush_every)

    async def catch_up(self) -> None:
        async with self._sending:
            await self._deliver(flush_from=1)

    async def _deliver(self, flush_from: int) -> None:
        if self._is_resting():
            return
        with self._failing_open():
            while self._unsent:
                await self._send_oldest()
            if self._unflushed >= flush_from:
                await self._flush()

    async def _send_oldest(self) -> None:
        """An event that met an outage stays first in line. Sending it twice stores it once."""
        try:
            captured = await self._api.capture(self._scope, *self._unsent[0], self._metadata)
        except MemoryCallError as error:
            if not error.may_pass:
                self._unsent.popleft()
            raise
        self._unsent.popleft()
        self._unflushed += 1
        self._position = max(self._position, captured.position)

    async def _flush(self) -> None:
        """One flush may take only part of what is waiting."""
        before, cursor = -1, 0
        while before < cursor < self._position:
            before, cursor = cursor, (await self._api.flush(self._scope)).current_cursor
        self._unflushed = 0

    def _is_resting(self) -> bool:
        return time.monotonic() < self._resting_until

    @contextmanager
    def _failing_open(self) -> Iterator[None]:
        try:
            yield
        except MemoryCallError as error:
            if isinstance(error, MemoryTimeoutError):
                self._resting_until = time.monotonic() + REST_TIMEOUTS * self._api.timeout
            self._api.report(error)
        except Exception as error:
            # A tool can return anything. What went wrong with it may quote it, so only the type is logged.
            self._api.report(MemoryCallError(type(error).__name__))
