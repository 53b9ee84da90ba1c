"""Times a real Pydantic AI agent on an offline model, and prints each run's milliseconds as JSON."""

import asyncio
import json
import sys
import time
from typing import Any

from pydantic_ai import Agent, ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models.function import FunctionModel

from countersign import Countersign, Memory


async def time_runs(capabilities: list[Any], note: str = "") -> list[float]:
    def respond(messages: list[Any], _info: Any) -> ModelResponse:
        call = ToolCallPart("allowed_transfer", {"amount": 100, "note": note})
        return ModelResponse([call if len(messages) == 1 else TextPart("Done.")])

    agent = Agent(FunctionModel(respond), capabilities=capabilities)

    @agent.tool_plain(requires_approval=bool(capabilities))
    async def allowed_transfer(amount: int, note: str) -> str:
        return f"Sent {amount}, with a note of {len(note)} characters."

    samples = []
    for _ in range(int(sys.argv[1]) + 1):
        start = time.perf_counter()
        await agent.run("Pay the invoice from Acme")
        samples.append((time.perf_counter() - start) * 1000)
    return samples[1:]


async def main() -> dict[str, list[float]]:
    large = "Lorem ipsum dolor sit amet. " * 18_000
    memory = Memory(scope="default", capture=True)
    return {
        "without Countersign": await time_runs([]),
        "with an approval": await time_runs([Countersign()]),
        "with an approval of 500 kB": await time_runs([Countersign()], large),
        "with an approval, recall and capture": await time_runs([Countersign(), memory]),
    }


print(json.dumps(asyncio.run(main())))
