"""Against a mock: which steps of a run are sent, when, and what is kept out of them."""

import json
from dataclasses import dataclass
from decimal import Decimal
from urllib.parse import quote

import pytest
from pydantic import BaseModel
from pydantic_ai import FunctionToolset, ModelRetry, TextPart, ThinkingPart, ToolReturn

from countersign import Countersign, Memory, RefusedError
from countersign._memory.redaction import REDACTED, Redactor
from support.agents import Payer, call
from support.memory import CAPTURE, FLUSH, PACKET, cursor_at, events_in
from support.mock import HANG_UP, MOCK_KEY, Reply

BALANCE = [call("balance", {})]
SECRET = 'hunter"2\\é/xyz'


@pytest.fixture(autouse=True)
def capturing(memory_mock, monkeypatch):
    monkeypatch.setenv("COUNTERSIGN_SCOPE", "billing")
    monkeypatch.setenv("COUNTERSIGN_CAPTURE", "yes")
    monkeypatch.setenv("BANK_PASSWORD", SECRET)


def run_tool(work, **settings):
    def look(account: str):
        return work()

    return Payer(Memory(**settings), [call("look", {"account": "a"})]).run(toolsets=[FunctionToolset([look])])


def order_of(mock):
    return "".join({CAPTURE: "c", FLUSH: "F"}.get(heard.path, "") for heard in mock.heard)


def test_what_is_sent(mock):
    step = [ThinkingPart("Private musing"), TextPart("Checking."), *BALANCE]
    run = Payer(Memory(), step).run("Pay Alice", conversation_id="k1")

    balance = {"tool": "balance", "tool_call_id": "c1", "arguments": {}}
    assert [(each["sequence"], each["event"], each["payload"]) for each in events_in(mock)] == [
        (1, "user_prompt", {"text": "Pay Alice"}),
        (2, "model_response", {"text": "Checking.", "tool_calls": [balance]}),
        (3, "tool_result", balance | {"result": 500}),
        (4, "model_response", {"text": "Done.", "tool_calls": []}),
    ]
    sent = mock.bodies(CAPTURE)
    assert [each["metadata"] for each in sent] == [{"run_id": run.run_id, "conversation_id": "k1"}] * 4
    assert len({each["source_id"] for each in sent}) == 4
    assert PACKET not in str(sent)


def test_a_review_is_asked_for_after_its_steps_are_stored_and_is_not_redacted(mock):
    mock.replies = [Reply(status=422)]
    args = {"amount": 1, "to": SECRET}
    with pytest.raises(RefusedError):
        Payer(Countersign(), BALANCE, [call(args=args)], others=[Memory()]).run()

    paths = [heard.path for heard in mock.heard]
    assert paths[: paths.index("/api/v1/requests")].count(CAPTURE) == 4
    assert events_in(mock)[-1]["payload"]["tool_calls"][0]["arguments"] == {"amount": 1, "to": REDACTED}
    [request] = mock.bodies("/api/v1/requests")
    assert json.loads(request["approvals"][0]["args"]) == args
    assert request["run_id"] == mock.bodies(CAPTURE)[0]["metadata"]["run_id"]


def test_a_tool_that_ends_the_run_is_captured_and_flushed(mock):
    def work():
        raise RuntimeError(f"Wrong password {SECRET}")

    with pytest.raises(RuntimeError):
        run_tool(work)
    assert events_in(mock)[-1]["payload"] == {
        "tool": "look",
        "tool_call_id": "c1",
        "arguments": {"account": "a"},
        "error": f"Wrong password {REDACTED}",
    }
    assert order_of(mock) == "cccF"


def test_a_tool_that_asks_for_a_retry_has_failed(mock):
    def work():
        raise ModelRetry("No such account.")

    run_tool(work)
    assert events_in(mock)[2]["payload"]["error"] == "No such account."


def test_a_results_metadata_is_not_sent(mock):
    run_tool(lambda: ToolReturn("Shown", metadata="Private"))
    assert events_in(mock)[2]["payload"]["result"] == "Shown"


def test_a_result_that_cannot_be_written_is_left_out(mock):
    assert run_tool(lambda: Decimal("sNaN")).output == "Done."
    assert [each["sequence"] for each in events_in(mock)] == [1, 2, 4]


@pytest.mark.parametrize(
    ("flush_every", "order"), [(None, "cccccFcccF"), (4, "ccccFccccF"), (100, "ccccccccF")]
)
def test_flushes_come_every_few_events_and_at_the_end(mock, flush_every, order):
    Payer(Memory(flush_every=flush_every), BALANCE, BALANCE, BALANCE).run()
    assert order_of(mock) == order


@pytest.mark.parametrize(("cursors", "flushes"), [([1, 2, 4, 9], 3), ([1, 2, 2, 4], 3), ([0, 4], 1)])
def test_catching_up_ends_at_the_last_event_or_when_the_cursor_stalls(mock, cursors, flushes):
    mock.routes[FLUSH] = [cursor_at(cursor) for cursor in cursors]
    Payer(Memory(), BALANCE).run()
    assert order_of(mock) == "cccc" + "F" * flushes


@pytest.mark.parametrize(("trouble", "sent"), [(HANG_UP, [1, 1, 2, 3, 4]), (Reply(status=422), [1, 2, 3, 4])])
def test_an_event_is_sent_again_after_an_outage_but_not_after_a_refusal(mock, trouble, sent):
    mock.routes[CAPTURE].insert(0, trouble)
    Payer(Memory(), BALANCE).run()
    assert [each["sequence"] for each in events_in(mock)] == sent
    assert len({each["source_id"] for each in mock.bodies(CAPTURE)}) == 4


@pytest.mark.parametrize("budget", [512, 8192])
@pytest.mark.parametrize(
    "large", ["账" * 50_000, "\0" * 9000, [{"n": 1}] * 9000], ids=["wide", "escaped", "list"]
)
def test_a_large_event_is_cut_to_its_budget_and_keeps_its_shape(mock, budget, large):
    run_tool(lambda: large, capture_bytes=budget)
    assert budget * 0.8 < len(mock.bodies(CAPTURE)[2]["content"].encode()) <= budget
    payload = events_in(mock)[2]["payload"]
    assert (payload["tool"], payload["arguments"], payload["result"][-1]) == ("look", {"account": "a"}, "…")


def test_many_calls_are_cut_to_the_first_few(mock):
    Payer(Memory(capture_bytes=512), [call("balance", {}, f"c{n}") for n in range(20)]).run()
    assert max(len(each["content"].encode()) for each in mock.bodies(CAPTURE)) <= 512
    assert events_in(mock)[1]["payload"]["tool_calls"][0]["tool"] == "balance"
    assert [each["sequence"] for each in events_in(mock)] == list(range(1, 24))


def test_a_secret_is_hidden_before_it_could_be_cut_in_two(mock):
    run_tool(lambda: MOCK_KEY * 1000, capture_bytes=512)
    assert MOCK_KEY[:3] not in mock.bodies(CAPTURE)[2]["content"]


class Login(BaseModel):
    user: str = "sam"
    password: str = "p"


@dataclass
class Session:
    cookie: str = "c"
    page: bytes = b"raw"


@pytest.mark.parametrize(
    "name",
    ["password", "Api-Key", "privateKey", "private_key", "access_token", "Authorization", "client_secret"],
)
def test_a_credential_like_key_loses_its_value(name):
    assert Redactor(MOCK_KEY).redact([{"in": {name: {"v": 1}}}]) == [{"in": {name: REDACTED}}]


@pytest.mark.parametrize("name", ["max_tokens", "token_count", "author", "secretary", "key", "passenger"])
def test_a_key_that_only_sounds_like_one_keeps_it(name):
    assert Redactor(MOCK_KEY).redact({name: 5}) == {name: 5}


@pytest.mark.parametrize(
    ("value", "redacted"),
    [
        (f"a {SECRET} b {MOCK_KEY}", "a * b *"),
        (json.dumps([SECRET]), '["*"]'),
        (repr([SECRET]), "['*']"),
        (f"/pay?p={quote(SECRET, safe='')}", "/pay?p=*"),
        ({SECRET: 1}, {"*": 1}),
        ("the database said pg-pass-word", "the database said *"),
        ('got {"password": "a \\" b", "to": "alice"}', 'got {"password": *, "to": "alice"}'),
        ('{"api_keys": ["a", "b"], "pwd": "c", "to": 1}', '{"api_keys": "*", "pwd": "*", "to": 1}'),
        ("PRIVATE_KEY=-----BEGIN PRIVATE KEY-----\nMIIE\nAAAA", "PRIVATE_KEY=*"),
        ("Cookie: theme=dark; sid=abc\nHost: bank", "Cookie: *\nHost: bank"),
        ("Authorization: Bearer abc.def\nHost: bank", "Authorization: *\nHost: bank"),
        ("https://sam:p@ss@bank.example/?token=abc&page=2", "https://sam:*@bank.example/?token=*&page=2"),
        ("true, and max_tokens=5", "true, and max_tokens=5"),
        (Login(), {"user": "sam", "password": "*"}),
        (Session(), {"cookie": "*", "page": "<bytes>"}),
        ((float("nan"), "\ud800"), ["nan", "?"]),
    ],
)
def test_redaction(monkeypatch, value, redacted):
    monkeypatch.setenv("LEDGER_URL", "postgres://app:pg-pass-word@db/app")
    monkeypatch.setenv("USE_SECRET", "true")
    expected = json.loads(json.dumps(redacted).replace("*", REDACTED))
    assert Redactor(MOCK_KEY).redact(value) == expected


def test_an_iterator_keeps_its_items():
    rows = iter([1, 2])
    Redactor(MOCK_KEY).redact({"rows": rows})
    assert list(rows) == [1, 2]
