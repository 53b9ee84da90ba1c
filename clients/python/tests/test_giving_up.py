"""Timeouts, expiry, cancellation and stopped releases, on the real server."""

import asyncio
import time

import anyio
import pytest

from countersign import Countersign, PausedRun
from support.agents import TO_ALICE, Payer, call
from support.server import eventually


def test_a_timeout_withdraws_the_calls(workspace):
    payer = Payer(Countersign(timeout=1), [call(), call("ask", {}, "c2")])
    run = payer.start()
    review = workspace.next_review()
    assert run.result().output == "Done."
    assert payer.ran == []
    assert payer.told.count("cancelled before anyone decided") == 2
    assert workspace.pending() == []
    assert workspace.try_to_decide(review, "approve").status_code == 409


def test_a_decision_made_before_the_timeout_stands(workspace):
    payer = Payer(Countersign(timeout=2), [call(), call(args={"to": "bob"}, id="c2")])
    run = payer.start()
    workspace.decide_next("approve")
    run.result()
    assert payer.ran == [TO_ALICE]


def test_an_expired_call_is_denied(workspace):
    payer = Payer(Countersign(expires_in=1))
    payer.run()
    assert payer.ran == []
    assert "expired" in payer.told


@pytest.mark.parametrize(("withdraw", "status"), [(True, "cancelled"), (False, "pending")])
def test_a_cancelled_run_withdraws_unless_it_will_be_back(workspace, withdraw, status):
    payer = Payer(Countersign(withdraw_on_cancel=withdraw))

    async def cancel_while_waiting():
        run = asyncio.create_task(payer.agent.run("Pay"))
        review = await asyncio.to_thread(workspace.next_review)
        run.cancel()
        with pytest.raises(asyncio.CancelledError):
            await run
        return review

    assert workspace.status_of(asyncio.run(cancel_while_waiting())) == status
    assert payer.ran == []


def test_a_cancel_scope_withdraws_too(workspace):
    async def cancel_while_waiting():
        async with anyio.create_task_group() as group:
            group.start_soon(Payer(Countersign()).agent.run, "Pay")
            review = await asyncio.to_thread(workspace.next_review)
            group.cancel_scope.cancel()
        return review

    assert workspace.status_of(asyncio.run(cancel_while_waiting())) == "cancelled"


def approve_then_stop_releases(workspace):
    reviews = eventually(workspace.pending)
    workspace.decide(reviews[0], "approve")
    workspace.manage("PUT", "/stop", reason="Incident")
    workspace.decide(reviews[1], "deny", rationale="No")


def test_an_approved_call_waits_while_releases_are_stopped(workspace, caplog):
    countersign = Countersign(wait=False)
    payer = Payer(countersign, [call(), call(id="c2")])
    run = payer.run()
    paused = PausedRun(requests=run.output, messages=run.all_messages())
    approve_then_stop_releases(workspace)
    assert countersign.collect_sync(paused) is None
    assert "stopped releases" in caplog.text

    restarted = Payer(Countersign(), [call(), call(id="c2")])
    run = restarted.start(None, message_history=paused.messages)
    time.sleep(0.5)
    assert restarted.ran == []
    workspace.manage("DELETE", "/stop")
    run.result()
    assert restarted.ran == [TO_ALICE]


def test_a_timeout_does_not_release_a_held_call(workspace):
    payer = Payer(Countersign(timeout=2), [call(), call(id="c2")])
    run = payer.start()
    approve_then_stop_releases(workspace)
    run.result()
    assert payer.ran == []
    assert "not released in time" in payer.told
