"""Submit now and resume later; and which calls count as the same one."""

import asyncio
from copy import deepcopy
from dataclasses import replace
from datetime import datetime, timezone

import pytest
from pydantic_ai import BinaryContent, DeferredToolRequests, ModelRequest, ModelResponse, UserPromptPart
from pydantic_ai.models.function import FunctionModel
from pydantic_ai.models.test import TestModel

from countersign import Countersign, PausedRun, RefusedError
from countersign._idempotency import idempotency_key
from support.agents import TO_ALICE, Payer, call

INSTANT = datetime(2026, 1, 1, tzinfo=timezone.utc)


def pause(payer, prompt="Pay"):
    run = payer.run(prompt)
    saved = PausedRun(requests=run.output, messages=run.all_messages()).model_dump_json()
    return PausedRun.model_validate_json(saved)


@pytest.mark.parametrize(
    "collect",
    [Countersign.collect_sync, lambda *args, **options: asyncio.run(Countersign.collect(*args, **options))],
    ids=["sync", "async"],
)
def test_a_later_agent_resumes_and_its_model_is_told_of_the_edit(workspace, collect):
    step = [call("balance", {}, "c0"), call()]
    receipt = BinaryContent(b"\xff\x00", media_type="image/png")
    paused = pause(Payer(Countersign(wait=False), step), ["Pay", receipt])
    assert paused.messages[0].parts[0].content[1].data == receipt.data

    countersign = Countersign(wait=False)
    assert collect(countersign, paused) is None
    workspace.decide_next("edit", args='{"amount": 50, "to": "bob"}', rationale="Above the limit")
    later = Payer(countersign, step)
    later.run(None, message_history=paused.messages, deferred_tool_results=collect(countersign, paused))
    assert later.ran == [{"amount": 50, "to": "bob"}]
    assert '{"amount": 50, "to": "bob"}' in later.told
    assert "Above the limit" in later.told
    assert workspace.review_count() == 1


def test_a_restart_finds_the_review_of_a_later_step(workspace):
    steps = [[call("balance", {}, "c0")], [call()]]
    paused = pause(Payer(Countersign(wait=False), *steps))
    workspace.decide_next("approve")
    restarted = Payer(Countersign(wait=False), *steps)
    restarted.run(None, message_history=paused.messages)
    assert (restarted.ran, workspace.review_count()) == ([TO_ALICE], 1)


def test_collect_can_wait(workspace):
    countersign = Countersign(wait=False, expires_in=1)
    results = countersign.collect_sync(pause(Payer(countersign)), wait=True)
    assert "expired" in results.approvals["c1"].message


def test_a_call_that_a_rule_allows_does_not_pause(workspace):
    workspace.manage("PUT", "/policy", rules=[{"name": "Anything", "action": "allow"}])
    payer = Payer(Countersign(wait=False))
    assert payer.run().output == "Done."
    assert payer.ran == [TO_ALICE]


def test_an_approval_does_not_pass_to_a_changed_history(workspace):
    paused = pause(Payer(Countersign(wait=False)))
    workspace.decide_next("approve")
    paused.messages[-1].parts[0].args = {"amount": 9000, "to": "alice"}
    payer = Payer(Countersign())
    with pytest.raises(RefusedError, match="409 idempotency_conflict"):
        payer.run(None, message_history=paused.messages)
    assert payer.ran == []


def cached_model():
    response = ModelResponse([call()], timestamp=INSTANT, run_id="first", provider_response_id="r1")
    return FunctionModel(lambda messages, info: deepcopy(response))


@pytest.mark.parametrize(
    "model", [TestModel(call_tools=["transfer"]), cached_model()], ids=["test", "cached"]
)
def test_an_identical_call_in_a_later_run_inherits_no_approval(workspace, model):
    payer = Payer(Countersign(wait=False), model=model)
    first = pause(payer)
    workspace.decide_next("approve")
    second = pause(payer)
    assert second.requests.approvals == first.requests.approvals
    assert (payer.ran, len(workspace.pending())) == ([], 1)


def test_runs_and_steps_in_one_instant_have_their_own_keys():
    requests = DeferredToolRequests(approvals=[call()])
    prompt = ModelRequest([UserPromptPart("Pay", timestamp=INSTANT)])
    response = ModelResponse([call()], timestamp=INSTANT, run_id="one")
    histories = [[prompt, response], [prompt, replace(response, run_id="two")], [prompt, response] * 2]
    assert len({idempotency_key(requests, history) for history in histories * 2}) == 3


def test_calls_that_no_response_holds_never_share_a_key():
    requests = DeferredToolRequests(approvals=[call(id="made by a tool")])
    history = [ModelResponse([call()])]
    assert idempotency_key(requests, history) != idempotency_key(requests, history)
