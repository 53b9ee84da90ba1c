import asyncio
import math
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any

import anyio
from pydantic_ai import DeferredToolRequests, DeferredToolResults, RunContext, ToolDefinition
from pydantic_ai.capabilities import AbstractCapability, RawToolArgs
from pydantic_ai.messages import ToolCallPart

from ._errors import SettingsError
from ._idempotency import idempotency_key
from ._paused import PausedRun
from ._request import WITHDRAWAL_SECONDS, ReviewRequest
from ._results import EDIT_NOTE, timed_out
from ._run_once import RunsOnce
from ._scope import Scoped, read_scope, stated_scope, toolset_scope
from ._settings import check_options, read_endpoint
from ._submission import Submission


@dataclass(kw_only=True)
class Countersign(RunsOnce, Scoped):
    """Holds an agent's deferred tool calls until they are decided in Countersign."""

    url: str | None = None
    """The server's address. Defaults to COUNTERSIGN_URL."""
    api_key: str | None = field(default=None, repr=False)
    """The agent's key. Defaults to COUNTERSIGN_API_KEY."""
    allow_insecure_http: bool | None = None
    """True allows plain http to another machine. Defaults to COUNTERSIGN_ALLOW_INSECURE_HTTP."""
    scope: str | None = None
    """What the calls belong to, such as "project:billing". Defaults to Memory's, or COUNTERSIGN_SCOPE."""
    editable: bool = True
    """Whether reviewers may change the arguments."""
    expires_in: int | None = None
    """Seconds until the server closes undecided calls, whether or not the agent is still there."""
    timeout: float | None = None
    """Seconds until the agent withdraws undecided calls, which then count as denied."""
    wait: bool = True
    """False submits the calls and ends the run with `DeferredToolRequests`. See `collect`."""
    withdraw_on_cancel: bool = True
    """False leaves the calls of a cancelled run in the queue, for an agent that will resume its history."""

    def __post_init__(self) -> None:
        self._endpoint = read_endpoint(self.url, self.api_key, self.allow_insecure_http)
        self._runs = {}
        if self.scope is not None:
            read_scope(self.scope)
        check_options(
            expires_in=self.expires_in,
            timeout=self.timeout,
            editable=self.editable,
            wait=self.wait,
            withdraw_on_cancel=self.withdraw_on_cancel,
        )
        if self.timeout and not self.wait:
            raise SettingsError("An agent that does not wait has no timeout. Use expires_in.")

    async def collect(self, paused: PausedRun, *, wait: bool = False) -> DeferredToolResults | None:
        """The `deferred_tool_results` that resume a paused run, or None while any call is undecided."""
        key = idempotency_key(paused.requests, paused.messages)
        submission = Submission(paused.requests, key, self._extras(self))
        async with ReviewRequest(self._endpoint, submission) as request:
            return await (request.wait() if wait else request.look())

    def collect_sync(self, paused: PausedRun, *, wait: bool = False) -> DeferredToolResults | None:
        """`collect`, for code that has no running event loop."""
        # `asyncio.run` would unset the loop that `Agent.run_sync` keeps its connections on.
        with closing(asyncio.new_event_loop()) as loop:
            return loop.run_until_complete(self.collect(paused, wait=wait))

    async def before_run(self, ctx: RunContext[Any]) -> None:
        """Scopes that disagree stop the run now, and not at its first call."""
        stated_scope(ctx.root_capability)

    async def handle_deferred_tool_calls(
        self, ctx: RunContext[Any], *, requests: DeferredToolRequests
    ) -> DeferredToolResults | None:
        extras = self._extras(ctx.root_capability, run_id=ctx.run_id, conversation_id=ctx.conversation_id)
        extras["scope"] = extras["scope"] or toolset_scope(ctx)
        submission = Submission(requests, idempotency_key(requests, ctx.messages), extras, ctx.tools)
        async with ReviewRequest(self._endpoint, submission) as request:
            if not self.wait:
                return await request.look()
            try:
                with anyio.move_on_after(self.timeout):
                    return await request.wait()
                return await request.withdraw() or timed_out(requests)
            except asyncio.CancelledError:
                if self.withdraw_on_cancel:
                    await request.withdraw()
                raise

    async def before_tool_validate(
        self, ctx: RunContext[Any], *, call: ToolCallPart, tool_def: ToolDefinition, args: RawToolArgs
    ) -> RawToolArgs:
        """Tells the model of an edit. Waiting and resumed runs both pass here, even if the edit fails."""
        if ctx.tool_call_approved and (note := (ctx.tool_call_metadata or {}).get(EDIT_NOTE)):
            ctx.enqueue(note)
        return args

    def _extras(self, root: AbstractCapability[Any] | None, **ids: str | None) -> dict[str, Any]:
        # Should the withdrawal never arrive, the server closes the calls soon after the timeout.
        backstop = math.ceil(self.timeout) + WITHDRAWAL_SECONDS if self.timeout else None
        return {
            "scope": stated_scope(root or self),
            "editable": self.editable,
            "expires_in": self.expires_in or backstop,
        } | ids
