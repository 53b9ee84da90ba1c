import copy
from dataclasses import dataclass, field
from typing import Any

from pydantic_ai import AgentRunResult, ApprovalRequired, CallDeferred, RunContext, ToolDefinition, ToolReturn
from pydantic_ai.capabilities import ValidatedToolArgs, WrapRunHandler, WrapToolExecuteHandler
from pydantic_ai.exceptions import SkipToolExecution
from pydantic_ai.messages import ModelResponse, ToolCallPart
from pydantic_ai.models import ModelRequestContext

from .._scope import Scope, Scoped, check_scope, resolve_scope
from .._settings import read_count, read_switch
from .api import BUDGET_BYTES, open_api
from .events import call_payload, response_payload
from .recall import with_recalled
from .run import CaptureSettings, MemoryRun
from .toolset import MemoryTools


@dataclass(kw_only=True)
class Memory(Scoped):
    """Reminds an agent of what reviewers corrected, and gives it tools to search and add to its memory."""

    url: str | None = None
    """The server's address. Defaults to COUNTERSIGN_URL."""
    api_key: str | None = field(default=None, repr=False)
    """The agent's key. Defaults to COUNTERSIGN_API_KEY."""
    allow_insecure_http: bool | None = None
    """True allows plain http to another machine. Defaults to COUNTERSIGN_ALLOW_INSECURE_HTTP."""
    scope: Scope | None = None
    """Which memories, or a function of the run that says. Defaults to COUNTERSIGN_SCOPE, or the project."""
    timeout: float | None = None
    """Seconds until the agent goes on without an answer. Defaults to COUNTERSIGN_MEMORY_TIMEOUT, or 10."""
    context_bytes: int | None = None
    """The most that is recalled. Defaults to COUNTERSIGN_CONTEXT_BYTES, or 8000."""
    capture: bool | None = None
    """True sends the run's steps, redacted, for reviewers to see. Defaults to COUNTERSIGN_CAPTURE."""
    capture_bytes: int | None = None
    """The most that is sent of one step. Defaults to COUNTERSIGN_CAPTURE_BYTES, or 8192."""
    flush_every: int | None = None
    """How many steps are captured before the server reads them. Defaults to COUNTERSIGN_FLUSH_EVERY, or 5."""
    _run: MemoryRun = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        check_scope(self.scope)
        self._api = open_api(
            self.url, self.api_key, self.allow_insecure_http, self.timeout, self.context_bytes
        )
        capture = CaptureSettings(
            read_count(self.capture_bytes, "capture_bytes", default=8192, **BUDGET_BYTES),
            read_count(self.flush_every, "flush_every", default=5, least=1, most=100),
        )
        self._capture = capture if read_switch(self.capture, "capture", default=False) else None

    async def for_run(self, ctx: RunContext[Any]) -> "Memory":
        """A copy with its scope settled, which is where the tools and approvals find it."""
        bound = copy.copy(self)
        bound.scope = await resolve_scope(self.scope, ctx)
        bound._run = MemoryRun(self._api, bound.scope, self._capture, ctx)
        return bound

    def get_toolset(self) -> MemoryTools:
        return MemoryTools(self._api, self.scope)

    async def before_run(self, ctx: RunContext[Any]) -> None:
        if prompt := self._run.prompt:
            await self._run.capture("user_prompt", lambda: {"text": prompt})

    async def wrap_run(self, ctx: RunContext[Any], *, handler: WrapRunHandler) -> AgentRunResult[Any]:
        """A run that fails has the most to teach. One that is cancelled is not held up."""
        try:
            result = await handler()
        except Exception:
            await self._run.catch_up()
            raise
        await self._run.catch_up()
        return result

    async def before_model_request(
        self, ctx: RunContext[Any], request_context: ModelRequestContext
    ) -> ModelRequestContext:
        request_context.messages = with_recalled(request_context.messages, await self._run.recall())
        return request_context

    async def after_model_request(
        self, ctx: RunContext[Any], *, request_context: ModelRequestContext, response: ModelResponse
    ) -> ModelResponse:
        if response.text or response.tool_calls:
            await self._run.capture("model_response", lambda: response_payload(response))
        return response

    async def wrap_tool_execute(
        self,
        ctx: RunContext[Any],
        *,
        call: ToolCallPart,
        tool_def: ToolDefinition,
        args: ValidatedToolArgs,
        handler: WrapToolExecuteHandler,
    ) -> Any:
        async def capture(**outcome: object) -> None:
            await self._run.capture("tool_result", lambda: call_payload(call, args) | outcome)

        try:
            result = await handler(args)
        except (ApprovalRequired, CallDeferred, SkipToolExecution):
            raise
        except Exception as error:
            await capture(error=str(error) or type(error).__name__)
            raise
        # A ToolReturn's metadata is the application's own, and the model never sees it.
        await capture(result=result.return_value if isinstance(result, ToolReturn) else result)
        return result
