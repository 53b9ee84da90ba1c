"""What runs, and what the model is told, after each decision on the real server."""

import asyncio
import json
import time
from decimal import Decimal

import pytest
from pydantic_ai.models.test import TestModel

from countersign import Countersign, RefusedError
from support.agents import TO_ALICE, Payer, call
from support.server import eventually


def test_an_approved_call_runs_once_and_only_after_the_approval(workspace, caplog):
    payer = Payer(Countersign())
    run = payer.start()
    review = workspace.next_review()
    eventually(lambda: review["url"] in caplog.text)
    assert payer.ran == []

    workspace.decide(review, "approve")
    assert run.result().output == "Done."
    assert payer.ran == [TO_ALICE]
    assert payer.told == "Sent 100 to alice."


def test_an_edit_runs_once_and_the_model_is_told(workspace):
    payer = Payer(Countersign(), [call()], [call("balance", {})])
    run = payer.start()
    workspace.decide_next("edit", args='{"amount": 100, "to": "bob"}', rationale="Alice has left")
    run.result()
    assert payer.ran == [{"amount": 100, "to": "bob"}, "balance"]
    assert payer.told.count('{"amount": 100, "to": "bob"}') == 1
    assert "Alice has left" in payer.told


def test_an_edit_to_nothing_runs_with_no_arguments(workspace):
    payer = Payer(Countersign())
    run = payer.start()
    workspace.decide_next("edit", args="{}", rationale="Use the defaults")
    run.result()
    assert payer.ran == [{"amount": 1, "to": "savings"}]
    assert "Use the defaults" in payer.told


def test_an_edit_that_the_tool_rejects_runs_nothing_and_is_still_explained(workspace):
    payer = Payer(Countersign(), [call("book", {"id": 1, "rate": "1", "note": "a"})])
    run = payer.start()
    workspace.decide_next("edit", args='{"id": 1, "rate": "", "note": "a"}', rationale="Rate unknown")
    run.result()
    assert payer.ran == []
    assert "Rate unknown" in payer.told


def test_a_denial_gives_its_reason_and_the_same_call_is_reviewed_again(workspace):
    payer = Payer(Countersign(), [call()], [call()])
    run = payer.start()
    workspace.decide_next("deny", rationale="Unknown payee")
    again = workspace.next_review()
    assert payer.told == "The call was denied and not run. Reason: Unknown payee"
    assert payer.ran == []

    workspace.decide(again, "approve")
    run.result()
    assert payer.ran == [TO_ALICE]


def test_nothing_runs_until_every_call_is_decided(workspace):
    payer = Payer(Countersign(), [call(id="a"), call(args={"to": "bob"}, id="b"), call("ask", None, "c")])
    run = payer.start()
    reviews = {review["tool_call_id"]: review for review in eventually(workspace.pending)}
    workspace.decide(reviews["a"], "approve")
    workspace.decide(reviews["b"], "deny", rationale="Not Bob")
    time.sleep(0.3)
    assert payer.ran == []

    workspace.decide(reviews["c"], "answer", result="Use the euro account")
    run.result()
    assert payer.ran == [TO_ALICE]
    assert "Not Bob" in payer.told
    assert "Use the euro account" in payer.told


def test_denied_questions_do_not_use_up_the_models_retries(workspace):
    payer = Payer(Countersign(), *[[call("ask", "")]] * 3)
    run = payer.start()
    for attempt in range(3):
        workspace.decide_next("deny", rationale=f"No answer {attempt}")
    assert run.result().output == "Done."
    assert all(f"No answer {attempt}" in payer.told for attempt in range(3))


def test_the_tool_learns_who_approved(workspace):
    payer = Payer(Countersign(), [call("refund", {})])
    run = payer.start()
    review = workspace.decide_next("approve", tags=["checked"])
    run.result()
    assert payer.ran == [
        {"review_id": review["id"], "approver": "human:sam@example.org", "tags": ["checked"]}
    ]


def test_edits_are_held_to_the_tools_schema_and_to_editable(workspace):
    for countersign, args, code in [
        (Countersign(), '{"amount": "lots"}', "schema_violation"),
        (Countersign(editable=False), '{"amount": 5}', "not_editable"),
    ]:
        run = Payer(countersign).start()
        review = workspace.next_review()
        assert workspace.try_to_decide(review, "edit", args=args, rationale="Less").json()["code"] == code
        workspace.decide(review, "approve")
        run.result()


@pytest.mark.parametrize("rate", ["0.10", "12345678901234567890.123456789", "1E+400"])
def test_numbers_keep_their_digits_through_an_edit(workspace, rate):
    args = f'{{"id": 2512292042121000001, "note": "a", "rate": {rate}, "weight": 0.50}}'
    payer = Payer(Countersign(), [call("book", args.replace("1E+400", "1"))])
    run = payer.start()
    review = workspace.next_review()
    assert (review["args"]["id"], str(review["args"]["weight"])) == (2512292042121000001, "0.50")

    edited = args.replace('"a"', '"b"')
    workspace.decide(review, "edit", args=edited, rationale="Typo")
    run.result()
    [ran] = payer.ran
    assert (ran["id"], str(ran["rate"]), ran["note"]) == (2512292042121000001, rate, "b")
    assert (type(ran["rate"]), type(ran["weight"])) == (Decimal, float)
    assert edited in payer.told


def test_untyped_arguments_come_back_as_plain_json(workspace):
    extra = {"n": 1, "ok": False, "tags": ["a"], "price": 49.99, "constructor": None, "__proto__": "x"}
    args = {"id": 1, "rate": 2, "note": "a"}
    payer = Payer(Countersign(), [call("book", args)])
    run = payer.start()
    workspace.decide_next("edit", args=json.dumps(args | {"extra": extra}), rationale="More")
    run.result()
    assert json.dumps(payer.ran[0]["extra"], sort_keys=True) == json.dumps(extra, sort_keys=True)


def test_nul_and_hidden_characters_pass_unchanged(workspace):
    payer = Payer(Countersign(), [call(args={"to": "a\0\u202e😀"})])
    run = payer.start()
    review = workspace.next_review()
    assert review["args"] == {"to": "a\0\u202e😀"}
    workspace.decide(review, "edit", args=json.dumps({"to": "b\0"}), rationale="x\0y")
    run.result()
    assert payer.ran == [{"amount": 1, "to": "b\0"}]
    assert "x\0y" in payer.told


def test_a_streamed_run_is_reviewed_too(workspace):
    workspace.manage("PUT", "/policy", rules=[{"name": "Anything", "action": "allow"}])
    payer = Payer(Countersign(), model=TestModel(call_tools=["transfer"]))

    async def stream():
        async with payer.agent.run_stream_events("Pay") as events:
            return [event async for event in events]

    asyncio.run(stream())
    assert (len(payer.ran), workspace.review_count()) == (1, 1)


@pytest.mark.parametrize(
    ("args", "status", "detail"),
    [
        ('{"amount": 1, "amount": 900}', 422, 'Call "c1"'),
        ({"to": "x" * 2_000_000}, 413, 'Call "c1"'),
        ({"to": "x" * 9_000_000}, 413, "8 MiB"),
    ],
    ids=["a key twice", "call too large", "body too large"],
)
def test_a_refusal_names_its_cause(workspace, args, status, detail):
    payer = Payer(Countersign(), [call(args=args)])
    with pytest.raises(RefusedError, match=detail) as raised:
        payer.run()
    assert raised.value.status == status
    assert (payer.ran, workspace.review_count()) == ([], 0)


def test_a_revoked_key_ends_the_run(workspace):
    workspace.manage("DELETE", f"/keys/{workspace.agent_key_id}")
    payer = Payer(Countersign())
    with pytest.raises(RefusedError, match="401 unauthenticated"):
        payer.run()
    assert payer.ran == []
