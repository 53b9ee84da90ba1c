"""The stock chap-pydantic-ai bridge, recording into our server."""

import subprocess
import sys
from decimal import Decimal

import pytest
from chap_pydantic_ai import ChapApprovalBridge, ChapBridgeError
from pydantic_ai import ToolApproved, ToolDenied
from pydantic_ai.capabilities import AbstractCapability

from countersign import RemoteCoordinator
from support.agents import TO_ALICE, Payer, call
from support.server import PATIENCE_SECONDS, ROOT

KIM = "human:kim@elsewhere.org"


@pytest.fixture
def relay(workspace, monkeypatch):
    key = workspace.manage("POST", "/keys", participant="service:bridge", relay=True)["key"]
    monkeypatch.setenv("COUNTERSIGN_API_KEY", key)


def bridge_to(workspace):
    return ChapApprovalBridge(RemoteCoordinator(), workspace.id, "agent:payer", "human:lee@elsewhere.org")


@pytest.mark.usefixtures("relay")
def test_an_agents_approvals_edits_and_denials_are_recorded(workspace):
    payer = Payer(AbstractCapability(), [call(id="c1"), call(id="c2"), call(id="c3")])
    paused = payer.run()
    results = paused.output.build_results(
        approvals={"c1": True, "c2": ToolApproved(override_args={"amount": 50}), "c3": ToolDenied("No")},
        metadata={"c2": {"approver": KIM, "rationale": "Less", "tags": ["limit"], "intent_preserved": False}},
    )
    bridge = bridge_to(workspace)
    ids = bridge.record_results(paused.output, results)
    payer.run(None, message_history=paused.all_messages(), deferred_tool_results=results)

    assert sorted(payer.ran, key=str) == [TO_ALICE, {"amount": 50, "to": "savings"}]
    reviews = [workspace.read(f"/reviews/{each}") for each in ids]
    assert [review["status"] for review in reviews] == ["approved", "edited", "denied"]
    assert (reviews[1]["approvers"], reviews[1]["relayed_by"]) == ([KIM], "service:bridge")
    assert len(bridge.audit()) == 12
    assert workspace.pending() == []
    assert workspace.read("/chain/verify?full=true")["ok"]


@pytest.mark.usefixtures("relay")
def test_the_example_keeps_its_decimals_and_can_be_run_again(workspace):
    example = ROOT / "clients/python/examples/bridge.py"
    assert example.read_text() in (ROOT / "docs/chap.md").read_text()
    program = [sys.executable, example, workspace.id]
    for _ in range(2):
        task_id = subprocess.check_output(program, text=True, timeout=PATIENCE_SECONDS).strip()
        review = workspace.read(f"/reviews/{task_id}")
        assert (review["original_args"]["amount"], review["args"]["amount"]) == (
            Decimal("99.99"),
            Decimal("49.99"),
        )


@pytest.mark.usefixtures("relay")
def test_a_log_of_several_pages_is_read_whole(workspace):
    bridge = bridge_to(workspace)
    for _ in range(4):
        bridge.record_decision(call(args={"text": "x" * 900_000}), True)
    seqs = [entry["seq"] for entry in bridge.audit()]
    assert seqs == list(range(seqs[0], seqs[0] + 16))


def test_an_ordinary_key_cannot_speak_for_a_reviewer(workspace):
    with pytest.raises(ChapBridgeError, match="-32011"):
        bridge_to(workspace)
