"""The hooks around a tool's execution."""

from typing import Any, NoReturn

import httpx2
from pydantic_ai import ApprovalRequired, CallDeferred, RunContext, ToolDefinition
from pydantic_ai.capabilities import (
    AbstractCapability,
    CapabilityOrdering,
    RawToolArgs,
    ValidatedToolArgs,
    WrapToolExecuteHandler,
    WrapToolValidateHandler,
)
from pydantic_ai.messages import ToolCallPart

from . import _exact_json
from ._http import connect
from ._run import Run, snapshot
from ._settings import Endpoint


class RunsOnce(AbstractCapability[Any]):
    """Claims each call that Countersign approved before it runs, and reports what ran."""

    _endpoint: Endpoint
    _runs: dict[tuple[str | None, str], Run]

    def get_ordering(self) -> CapabilityOrdering:
        # Nearest the tool, to see the arguments as other capabilities leave them.
        return CapabilityOrdering(position="innermost")

    async def wrap_tool_validate(
        self,
        ctx: RunContext[Any],
        *,
        call: ToolCallPart,
        tool_def: ToolDefinition,
        args: RawToolArgs,
        handler: WrapToolValidateHandler,
    ) -> ValidatedToolArgs:
        validated = await handler(args)
        if review_id := _review_of(ctx):
            raw = _exact_json.loads(args or "{}") if isinstance(args, str) else dict(args)
            self._runs[ctx.run_id, review_id] = Run(review_id, raw, snapshot(validated))
        return validated

    async def before_tool_execute(
        self, ctx: RunContext[Any], *, call: ToolCallPart, tool_def: ToolDefinition, args: ValidatedToolArgs
    ) -> ValidatedToolArgs:
        if run := self._runs.get((ctx.run_id, _review_of(ctx))):
            run.note_final(args)
        return args

    async def on_tool_execute_error(
        self,
        ctx: RunContext[Any],
        *,
        call: ToolCallPart,
        tool_def: ToolDefinition,
        args: ValidatedToolArgs,
        error: Exception,
    ) -> NoReturn:
        """Another capability may yet turn the error into a result. The tool has failed all the same."""
        if run := self._runs.get((ctx.run_id, _review_of(ctx))):
            run.failed = True
        raise error

    async def wrap_tool_execute(
        self,
        ctx: RunContext[Any],
        *,
        call: ToolCallPart,
        tool_def: ToolDefinition,
        args: ValidatedToolArgs,
        handler: WrapToolExecuteHandler,
    ) -> Any:
        review_id = _review_of(ctx)
        if not review_id:
            return await handler(args)
        key = (ctx.run_id, review_id)
        if key not in self._runs:
            self._runs[key] = Run(review_id, snapshot(args), snapshot(args))
        run = self._runs[key]
        async with connect(self._endpoint) as http:
            try:
                await run.claim(http)
                return await _execute(run, http, handler, args)
            finally:
                self._runs.pop(key, None)


async def _execute(
    run: Run, http: httpx2.AsyncClient, handler: WrapToolExecuteHandler, args: ValidatedToolArgs
) -> Any:
    """A tool that is cancelled, or that defers, has no outcome yet. None is reported."""
    run.note_final(args)
    try:
        result = await handler(args)
    except (ApprovalRequired, CallDeferred):
        raise
    except Exception:
        run.failed = True
        await run.report(http)
        raise
    await run.report(http)
    return result


def _review_of(ctx: RunContext[Any]) -> str:
    """Empty unless this call was approved in Countersign."""
    metadata = ctx.tool_call_metadata if ctx.tool_call_approved else None
    return str(metadata.get("review_id", "")) if isinstance(metadata, dict) else ""
