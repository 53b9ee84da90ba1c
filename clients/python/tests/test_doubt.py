"""Against a mock: what is sent, and that no outage or odd answer lets a tool run."""

import json
import time
from email.utils import formatdate

import pytest

from countersign import BadAnswerError, Countersign, RefusedError
from support.agents import TO_ALICE, Payer, call
from support.mock import HANG_UP, Reply

APPROVED = {"kind": "tool-approved"}
TO_BOB = {"amount": 100, "to": "bob"}
EDITED = {"status": "edited", "args": TO_BOB, "original_args": TO_ALICE}


def answer(decision=APPROVED, review=(), results=(), **request):
    """A sound approval of the default call, but for the given changes."""
    sound = {"tool_name": "transfer", "tool_call_id": "c1", "args": TO_ALICE, "status": "approved"}
    return {
        "id": "req_1",
        "status": "resolved",
        "reviews": [sound | {"url": "link-to-c1"} | dict(review)],
        "results": {"approvals": {"c1": decision}, "calls": {}, "metadata": {"c1": {}}} | dict(results),
    } | request


PENDING = answer(review={"status": "pending"}, status="pending") | {"results": None}

NONSENSE = {
    "empty": "",
    "a web page": "<html>Sign in</html>",
    "true": "true",
    "cut short": json.dumps(answer())[:-1],
    "endless nesting": "[" * 100_000,
    "a key twice": json.dumps(answer()).replace('{"kind"', '{"kind": "tool-denied", "kind"'),
    "null decision": answer(None),
    "true decision": answer(True),
    "no kind": answer({}),
    "unknown kind": answer({"kind": "approved"}),
    "misspelt override": answer(APPROVED | {"overide_args": TO_BOB}),
    "null override": answer(APPROVED | {"override_args": None}),
    "lost override": answer(APPROVED, EDITED),
    "another override": answer(APPROVED | {"override_args": {"to": "eve"}}, EDITED),
    "missing id": answer(results={"approvals": {}}),
    "extra id": answer(results={"approvals": {"c1": APPROVED, "c2": APPROVED}}),
    "wrong map": answer(
        results={"approvals": {}, "calls": {"c1": {"kind": "tool-return", "return_value": 1}}}
    ),
    "no metadata": answer(results={"metadata": {}}),
    "no results": answer() | {"results": None},
    "results while pending": answer(status="pending"),
    "results while held": answer(held=True),
    "denied review": answer(review={"status": "denied"}),
    "no reviews": answer(reviews=[]),
    "another tool": answer(review={"tool_name": "refund"}),
    "other arguments": answer(review={"args": TO_BOB}),
    "an id that is a path": answer(id="../pending"),
}


@pytest.mark.parametrize(
    ("body", "ran"), [(answer(), TO_ALICE), (answer(APPROVED | {"override_args": TO_BOB}, EDITED), TO_BOB)]
)
def test_the_sound_answers_that_the_nonsense_is_made_from_do_run(mock, body, ran):
    mock.replies = [Reply(body)]
    payer = Payer(Countersign())
    payer.run()
    assert payer.ran == [ran]


@pytest.mark.parametrize("body", NONSENSE.values(), ids=NONSENSE)
def test_nonsense_runs_nothing(mock, body):
    mock.replies = [Reply(body)]
    payer = Payer(Countersign())
    with pytest.raises(BadAnswerError):
        payer.run()
    assert payer.ran == []


def test_another_requests_approval_runs_nothing(mock):
    mock.replies = [Reply(PENDING), Reply(answer(id="req_2"))]
    payer = Payer(Countersign())
    with pytest.raises(BadAnswerError, match="another request"):
        payer.run()
    assert payer.ran == []


@pytest.mark.parametrize("status", [302, 307])
def test_a_redirect_is_not_followed(mock, status):
    mock.replies = [Reply(answer(), status, {"location": "/elsewhere"}), Reply(answer())]
    payer = Payer(Countersign())
    with pytest.raises(BadAnswerError, match="redirect to /elsewhere"):
        payer.run()
    assert (payer.ran, len(mock.heard)) == ([], 1)


@pytest.mark.parametrize("body", [{"code": "not_found", "detail": "No such request"}, "No such request"])
def test_a_refusal_while_waiting_is_not_retried(mock, body):
    mock.replies = [Reply(PENDING), Reply(body, 404), Reply(answer())]
    payer = Payer(Countersign())
    with pytest.raises(RefusedError, match="No such request"):
        payer.run()
    assert payer.ran == []


def test_an_outage_is_waited_through_under_one_key(mock, caplog):
    mock.replies = [
        HANG_UP,
        Reply(status=502),
        Reply(PENDING),
        Reply(PENDING),
        Reply(PENDING),
        Reply(answer()),
    ]
    payer = Payer(Countersign())
    payer.run()
    assert payer.ran == [TO_ALICE]
    assert len({heard.headers["idempotency-key"] for heard in mock.heard[:3]}) == 1
    assert {heard.path for heard in mock.heard[3:]} == {"/api/v1/requests/req_1?wait=30"}
    assert mock.heard[5].at - mock.heard[3].at > 0.5
    assert (caplog.text.count("unavailable"), caplog.text.count("link-to-c1")) == (1, 1)


@pytest.mark.parametrize(
    "when", [lambda: "1", lambda: formatdate(time.time() + 3, usegmt=True)], ids=["seconds", "date"]
)
def test_retry_after_is_honoured(mock, when):
    mock.replies = [Reply(status=429, headers={"retry-after": when()}), Reply(answer())]
    Payer(Countersign()).run()
    assert mock.heard[1].at - mock.heard[0].at >= 1


def test_a_rate_limit_at_every_stage_delays_the_call_and_runs_it_once(mock):
    payer = Payer(Countersign())
    ran_while_limited = []

    def limited(_):
        ran_while_limited.append(len(payer.ran))
        return Reply(answer(), 429, {"retry-after": "0"})

    decided = answer(results={"metadata": {"c1": {"review_id": "tsk_1"}}})
    claimed = {"id": "tsk_1", "run": {"status": "unknown"}}
    mock.replies = [each for body in (PENDING, decided, claimed, {}) for each in (limited, Reply(body))]
    payer.run()
    assert (ran_while_limited, payer.ran) == ([0, 0, 0, 1], [TO_ALICE])
    assert mock.heard[-1].path == "/api/v1/reviews/tsk_1/outcome"


def test_a_server_that_stays_down_means_denial_at_the_timeout(mock, caplog):
    mock.replies = [HANG_UP]
    payer = Payer(Countersign(timeout=0.2))
    assert payer.run().output == "Done."
    assert payer.ran == []
    assert "not released in time" in payer.told
    assert "could not be withdrawn" in caplog.text
    assert json.loads(mock.heard[0].body)["expires_in"] == 6


def test_a_submission_whose_answer_was_lost_is_still_withdrawn(mock):
    cancelled = answer({"kind": "tool-denied", "message": "Cancelled"}, {"status": "cancelled"})
    mock.replies = [Reply(status=503, headers={"retry-after": "30"}), Reply(PENDING), Reply(cancelled)]
    Payer(Countersign(timeout=0.5)).run()
    assert mock.heard[-1].path == "/api/v1/requests/req_1/cancel"


def test_what_is_sent(mock):
    mock.replies = [Reply(status=422)]
    text = '{ "amount":1.0e2 }'
    calls = [call(args=text), call("refund", None, "c2"), call("ask", {}, "c3")]
    payer = Payer(Countersign(scope="project:billing", expires_in=60, editable=False), calls)
    with pytest.raises(RefusedError):
        payer.run(conversation_id="k1")

    sent = json.loads(mock.heard[0].body)
    assert {each["tool_call_id"]: each["args"] for each in sent["approvals"]} == {"c1": text, "c2": "{}"}
    assert sent["calls"] == [{"tool_name": "ask", "tool_call_id": "c3", "args": "{}"}]
    assert sent["metadata"] == {"c2": {"reason": "invoice 4411", "limit": "9.50"}}
    assert sent["tools"].keys() == {"transfer", "refund", "ask"}
    assert sent["tools"]["transfer"]["description"] == "Send money."
    assert sent["tools"]["transfer"]["parameters"]["properties"]["amount"]["type"] == "integer"
    assert (sent["scope"], sent["expires_in"], sent["editable"]) == ("project:billing", 60, False)
    assert sent["conversation_id"] == "k1"
    assert sent["run_id"]
