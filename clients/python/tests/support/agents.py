"""Real agents on an offline model."""

import asyncio
from concurrent.futures import Future
from decimal import Decimal
from threading import Thread
from typing import Any

from pydantic_ai import (
    Agent,
    ApprovalRequired,
    CallDeferred,
    DeferredToolRequests,
    FunctionToolset,
    ModelResponse,
    RunContext,
    TextPart,
    ToolCallPart,
)
from pydantic_ai.models.function import FunctionModel

from support.server import PATIENCE_SECONDS

TO_ALICE = {"amount": 100, "to": "alice"}


def call(tool="transfer", args=TO_ALICE, id="c1"):
    return ToolCallPart(tool, args, id)


class Payer:
    """An agent whose model makes the given calls, one list a step.

    `ran` holds every execution, and `inputs` what the model was given at each step.
    """

    def __init__(self, countersign, *steps, model=None, others=()):
        self.steps = steps or [[call()]]
        self.ran = []
        self.told = ""
        self.inputs = []
        self.agent = Agent(
            model or FunctionModel(self._respond),
            toolsets=[self._tools()],
            capabilities=[each for each in (countersign, *others) if each],
            output_type=[str, DeferredToolRequests],
        )

    def run(self, prompt="Pay", **options):
        return asyncio.run(asyncio.wait_for(self.agent.run(prompt, **options), PATIENCE_SECONDS))

    def start(self, prompt="Pay", **options):
        """Runs in the background, so that the test can be the reviewer."""
        outcome = Future()

        def work():
            try:
                outcome.set_result(self.run(prompt, **options))
            except Exception as error:
                outcome.set_exception(error)

        Thread(target=work, daemon=True).start()
        return outcome

    def _respond(self, messages, info):
        self.inputs.append(messages)
        requests = [message for message in messages[1:] if message.kind == "request"]
        self.told = "\n".join(str(part.content) for request in requests for part in request.parts)
        step = sum(message.kind == "response" for message in messages)
        return ModelResponse(self.steps[step] if step < len(self.steps) else [TextPart("Done.")])

    def _tools(self):
        tools = FunctionToolset()

        @tools.tool_plain(requires_approval=True)
        def transfer(amount: int = 1, to: str = "savings") -> str:
            """Send money."""
            self.ran.append({"amount": amount, "to": to})
            return f"Sent {amount} to {to}."

        @tools.tool_plain(requires_approval=True)
        def book(id: int, rate: Decimal, note: str, weight: float = float("inf"), extra: Any = None) -> str:
            self.ran.append({"id": id, "rate": rate, "note": note, "weight": weight, "extra": extra})
            return "Booked."

        @tools.tool
        def refund(ctx: RunContext) -> str:
            if not ctx.tool_call_approved:
                raise ApprovalRequired({"reason": "invoice 4411", "limit": Decimal("9.50")})
            self.ran.append(ctx.tool_call_metadata)
            return "Refunded."

        @tools.tool_plain(requires_approval=True)
        def explode() -> str:
            raise RuntimeError("The bank is down.")

        @tools.tool_plain
        def balance() -> int:
            self.ran.append("balance")
            return 500

        @tools.tool_plain
        def ask() -> str:
            raise CallDeferred

        return tools
