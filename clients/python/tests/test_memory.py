"""Memory from end to end: a real agent, the real server and a reviewer."""

import socket

import pytest

from countersign import Countersign, Memory
from support.agents import Payer, call
from support.memory import text_of

REASON = "Payments to new payees are capped at 50"
PROMPT = "Please transfer 100 to alice"


def cap_a_transfer(workspace, memory):
    payer = Payer(Countersign(), others=[memory])
    running = payer.start(PROMPT)
    workspace.decide_next("edit", args='{"amount": 50, "to": "alice"}', rationale=REASON)
    run = running.result()
    assert payer.ran == [{"amount": 50, "to": "alice"}]
    return run


def inputs_of(memory, prompt=PROMPT):
    payer = Payer(memory, [call("balance", {})])
    payer.run(prompt)
    return [text_of(each) for each in payer.inputs]


def test_the_next_run_is_given_the_correction_exactly_once(workspace):
    memory = Memory(capture=True)
    cap_a_transfer(workspace, memory)
    assert [told.count(REASON) for told in inputs_of(memory)] == [1, 1]


def test_a_conversation_that_goes_on_holds_the_precedent_once(workspace):
    run = cap_a_transfer(workspace, Memory())
    payer = Payer(Memory())
    for _ in range(3):
        run = payer.run(PROMPT, message_history=run.all_messages())
    assert [text_of(each).count('"origin":"precedent"') for each in payer.inputs] == [1, 1, 1]


@pytest.mark.parametrize(
    "scope", ["tenant:a", "账" * 256, "😀" * 256, "x" * 300], ids=["plain", "wide", "astral", "long"]
)
def test_a_correction_stays_in_its_scope(workspace, scope):
    cap_a_transfer(workspace, Memory(scope=scope))
    assert REASON in inputs_of(Memory(scope=scope))[0]
    assert REASON not in inputs_of(Memory(scope="tenant:b"))[0]


def test_with_memory_down_the_run_finishes_and_is_still_reviewed(workspace, caplog):
    with socket.socket() as never_listens:
        never_listens.bind(("127.0.0.1", 0))
        memory = Memory(url=f"http://127.0.0.1:{never_listens.getsockname()[1]}", capture=True)
        assert cap_a_transfer(workspace, memory).output == "Done."
    assert caplog.text.count("Carrying on without it") == 1


def test_a_revoked_key_is_one_warning(workspace, caplog):
    workspace.manage("DELETE", f"/keys/{workspace.agent_key_id}")
    assert len(inputs_of(Memory(capture=True))) == 2
    assert caplog.text.count("refused the key (HTTP 401)") == 1


def test_a_tool_that_failed_is_recalled(workspace):
    workspace.manage("PUT", "/policy", rules=[{"name": "Anything", "action": "allow"}])
    with pytest.raises(RuntimeError):
        Payer(Countersign(), [call("explode", {})], others=[Memory(capture=True)]).run()
    assert "The bank is down." in inputs_of(Memory(), "Is the bank up? Try explode")[0]


def test_odd_text_is_recalled_for_and_captured_without_complaint(workspace, caplog):
    inputs_of(Memory(capture=True, capture_bytes=512), "付款 \0 \u202e " + "😀" * 9000)
    assert caplog.messages == []


def test_the_three_tools_give_the_servers_whole_answers(workspace):
    note = "Alice prefers payment on Fridays."
    payer = Payer(
        Memory(scope="billing"),
        [call("memory_remember", {"text": note, "reason": "She said so"})],
        [call("memory_search", {"query": "alice", "mode": "vector"})],
        [call("memory_context", {"query": "When to pay Alice?"})],
    )
    payer.run()
    remembered, found, context = [messages[-1].parts[0].content for messages in payer.inputs[1:]]

    [record] = remembered["records"]
    assert (remembered["changed"], record["kind"], record["text"]) == (True, "agent-note", note)
    assert (found["mode"], [hit["memory"] for hit in found["hits"]]) == ("text", [record])
    assert record["artifact"]["artifact_id"] in context["content"]
    assert context["content_bytes"] == len(context["content"].encode())
