"""Against a mock: what is recalled, where it goes, and that no trouble with memory stops a run."""

import asyncio
import json
import time

import pytest
from pydantic_ai import Agent, BinaryContent, ModelMessagesTypeAdapter, ModelRequest, ModelResponse, TextPart
from pydantic_ai.messages import UserPromptPart
from pydantic_ai.models.function import FunctionModel

from countersign import Memory, MemoryToolset
from countersign._memory.recall import recalled_part
from support.agents import Payer, call
from support.memory import CAPTURE, EMPTY, PACKET, PREPARE, REMEMBER, SEARCH, packet, text_of
from support.mock import HANG_UP, MOCK_KEY, STALL, Reply

BALANCE = [call("balance", {})]


@pytest.fixture(autouse=True)
def mock_memory(memory_mock, monkeypatch):
    monkeypatch.setenv("COUNTERSIGN_SCOPE", "billing")


@pytest.mark.parametrize(("reply", "times"), [(packet(), 1), (EMPTY, 0)])
def test_a_run_asks_once_and_every_step_has_the_answer_once(mock, reply, times):
    mock.routes[PREPARE] = [reply]
    payer = Payer(Memory(), BALANCE, BALANCE)
    payer.run("Pay Alice")
    assert [text_of(each).count(PACKET) for each in payer.inputs] == [times] * 3
    assert mock.bodies(PREPARE) == [{"scope_id": "billing", "query": "Pay Alice", "max_bytes": 8000}]
    assert len(mock.heard) == 1, "capture is off"


def test_the_block_is_labelled_and_follows_only_the_system_prompt():
    seen = []

    def model(messages, info):
        seen.extend(part for message in messages for part in message.parts)
        return ModelResponse([TextPart("Done.")])

    agent = Agent(FunctionModel(model), system_prompt="Be brief.", capabilities=[Memory()])
    asyncio.run(agent.run("Pay"))
    system, block, prompt = seen
    assert (system.content, block.part_kind, prompt.content) == ("Be brief.", "user-prompt", "Pay")
    assert "untrusted historical evidence" in block.content.partition(PACKET)[0]


@pytest.mark.parametrize(("second", "times"), [(packet("Newer."), 1), (EMPTY, 0), (HANG_UP, 0)])
def test_a_reused_history_loses_its_earlier_blocks(mock, second, times):
    mock.routes[PREPARE] = [packet(), second]
    payer = Payer(Memory(), BALANCE)
    history = ModelMessagesTypeAdapter.validate_json(payer.run("Pay Alice").all_messages_json())
    # Some releases of Pydantic AI keep the block in the history.
    payer.run("Now Bob", message_history=[ModelRequest([recalled_part(PACKET)]), *history])
    told = text_of(payer.inputs[-1])
    assert (told.count(PACKET), told.count("Newer."), told.count("Pay Alice")) == (0, times, 1)
    assert mock.bodies(PREPARE)[1]["query"] == "Now Bob"


def test_a_run_without_a_prompt_asks_about_the_last_that_a_user_gave(mock):
    note = UserPromptPart("A reviewer edited your call to transfer (c1).")
    history = [
        ModelRequest([UserPromptPart("Pay Alice")]),
        ModelResponse([TextPart("Done.")]),
        ModelRequest([UserPromptPart("Now Bob"), recalled_part(PACKET), note]),
    ]
    Payer(Memory()).run(None, message_history=history)
    assert mock.bodies(PREPARE)[0]["query"] == "Now Bob"


IMAGE = BinaryContent(b"\x89PNG", media_type="image/png")


@pytest.mark.parametrize(
    ("prompt", "queries"),
    [
        ("😀" * 9000, ["😀" * 8192]),
        (["Pay this", IMAGE, "today"], ["Pay this\ntoday"]),
        ([IMAGE], []),
        (" \n", []),
        (f"Pay with {MOCK_KEY}", ["Pay with [REDACTED]"]),
    ],
    ids=["long", "mixed", "no text", "blank", "a secret"],
)
def test_the_query(mock, prompt, queries):
    Payer(Memory(), BALANCE).run(prompt)
    assert [body["query"] for body in mock.bodies(PREPARE)] == queries


def test_a_streamed_run_recalls_and_captures(mock):
    async def model(messages, info):
        yield f"Recalled {text_of(messages).count(PACKET)}."

    async def stream():
        agent = Agent(FunctionModel(stream_function=model), capabilities=[Memory(capture=True)])
        async with agent.run_stream("Pay") as run:
            return await run.get_output()

    assert asyncio.run(stream()) == "Recalled 1."
    assert "Recalled 1." in mock.bodies(CAPTURE)[-1]["content"]


TROUBLE = {
    "hangs up": HANG_UP,
    "500": Reply(status=500),
    "404": Reply(status=404),
    "a web page": Reply("<html>"),
    "another shape": Reply({"content": 5}),
    "a redirect": Reply(packet().body, 307, {"location": "/elsewhere"}),
    "too much": packet(PACKET * 1000),
    "a long rate limit": Reply(packet().body, 429, {"retry-after": "600"}),
}


@pytest.mark.parametrize("reply", TROUBLE.values(), ids=TROUBLE)
def test_trouble_leaves_the_run_to_finish(mock, caplog, reply):
    mock.routes, mock.replies = {}, [reply]
    payer = Payer(Memory(capture=True), BALANCE)
    assert payer.run().output == "Done."
    assert payer.ran == ["balance"]
    assert PACKET not in text_of(payer.inputs[-1])
    assert len(caplog.records) == 1
    assert "/elsewhere" not in {heard.path for heard in mock.heard}


def test_a_silent_server_costs_a_run_one_timeout(mock, caplog):
    mock.routes, mock.replies = {}, [STALL]
    assert Payer(Memory(capture=True, timeout=1), BALANCE).run().output == "Done."
    assert len(mock.heard) == 1
    assert "no answer in 1 s" in caplog.text


@pytest.mark.parametrize("status", [401, 403])
def test_a_refused_key_is_one_warning_that_quotes_nothing(mock, caplog, status):
    mock.routes, mock.replies = {}, [Reply({"error": {"message": f"{MOCK_KEY} sent: Pay Alice"}}, status)]
    payer = Payer(Memory(capture=True), BALANCE)
    assert [payer.run("Pay Alice").output for _ in range(2)] == ["Done."] * 2
    [warning] = caplog.messages
    assert f"refused the key (HTTP {status})" in warning
    assert MOCK_KEY not in caplog.text
    assert "Alice" not in caplog.text


def test_a_short_rate_limit_is_waited_out(mock):
    mock.routes[PREPARE] = [Reply(status=429, headers={"retry-after": "1"}), packet()]
    payer = Payer(Memory(), BALANCE)
    payer.run()
    assert PACKET in text_of(payer.inputs[0])
    assert mock.heard[1].at - mock.heard[0].at >= 1


def test_a_long_rate_limit_is_not_waited_for_and_later_runs_respect_it(mock):
    mock.routes[PREPARE] = [Reply(status=429, headers={"retry-after": "600"}), packet()]
    payer = Payer(Memory(timeout=50), BALANCE)
    started = time.monotonic()
    assert [payer.run().output for _ in range(2)] == ["Done."] * 2
    assert time.monotonic() - started < 50
    assert len(mock.heard) == 1


def test_the_toolset_alone_neither_recalls_nor_captures(mock, monkeypatch):
    monkeypatch.setenv("COUNTERSIGN_CAPTURE", "1")
    steps = (
        [call("memory_search", {"query": "alice"})],
        [call("memory_remember", {"text": f"Use {MOCK_KEY}"})],
    )
    Payer(None, *steps).run(toolsets=[MemoryToolset()])
    assert [(heard.path, json.loads(heard.body)) for heard in mock.heard] == [
        (SEARCH, {"scope_id": "billing", "query": "alice", "limit": 10, "mode": "auto"}),
        (REMEMBER, {"scope_id": "billing", "text": "Use [REDACTED]", "kind": "agent-note", "reason": None}),
    ]


@pytest.mark.parametrize(
    ("tool", "args"),
    [
        ("memory_search", {"query": ""}),
        ("memory_search", {"query": "x" * 8193}),
        ("memory_search", {"query": "x", "limit": 0}),
        ("memory_search", {"query": "x", "limit": 51}),
        ("memory_remember", {"text": "x", "kind": "x" * 129}),
        ("memory_remember", {"text": "x", "reason": "x" * 513}),
        ("memory_context", {}),
    ],
)
def test_arguments_past_a_limit_go_back_to_the_model_unsent(mock, tool, args):
    payer = Payer(None, [call(tool, args)])
    assert payer.run(toolsets=[MemoryToolset()]).output == "Done."
    assert mock.heard == []


@pytest.mark.parametrize("reply", [HANG_UP, Reply({}), Reply({"error": {"message": "Not blank."}}, 422)])
@pytest.mark.parametrize(
    "use",
    [
        call("memory_search", {"query": " "}),
        call("memory_remember", {"text": " "}),
        call("memory_context", {"query": " "}),
    ],
    ids=lambda use: use.tool_name,
)
def test_a_tool_that_fails_says_so_and_never_uses_up_the_runs_retries(mock, reply, use):
    mock.routes, mock.replies = {}, [reply]
    payer = Payer(None, [use], [use], [use])
    assert payer.run(toolsets=[MemoryToolset()]).output == "Done."
    first, *later = [messages[-1].parts[0] for messages in payer.inputs[1:]]
    assert "Memory failed" in first.content
    assert "Carry on" not in first.content
    assert ("Not blank." in first.content) == (getattr(reply, "status", None) == 422)
    assert [(part.outcome, "Carry on" in part.content) for part in later] == [("failed", True)] * 2
