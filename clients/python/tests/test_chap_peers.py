"""CHAP's own coordinator and analytics judge a chain that our server wrote."""

import json
import os
import subprocess
import sys
from collections import Counter
from copy import deepcopy
from pathlib import Path

import chap_analytics
import pytest

from support.server import PATIENCE_SECONDS, ROOT, Workspace, body_of

PEER = Path(__file__).parent / "support/chap_peer.py"
VERSIONS = ["0.2.13", "0.3.3"]

# The last two keys sort one way by code point, and the other by UTF-16 unit, as CHAP wants.
AWKWARD = (
    '{"id": 2512292042121000001, "rate": 0.10, "nul": "a\\u0000b", "10": 1, "2": 2, "😀": 3, "\ufb33": 4}'
)
CALLS = [
    (AWKWARD, "approve", {"tags": ["checked"]}),
    (AWKWARD, "edit", {"args": AWKWARD.replace("0.10", "7").replace("0001", "0002"), "rationale": "x\0y"}),
    ('{"amount": 100}', "edit", {"args": '{"amount": 49.99}', "rationale": "Above the limit"}),
    ('{"a": {"constructor": 1}}', "edit", {"args": '{"a": {"constructor": 2}}', "rationale": "Wrong class"}),
    (AWKWARD, "deny", {"rationale": "Unknown payee"}),
    ("{}", "answer", {"result": "Use the euro account"}),
    (AWKWARD, "cancel", {}),
]


def submit(workspace, args, *, tool="transfer", kind="approvals"):
    body = {kind: [{"tool_name": tool, "tool_call_id": "c1", "args": args}]}
    return body_of(workspace.server.call(workspace.agent_key, "POST", "/requests", json=body))


def play(workspace, calls):
    for args, decision, fields in calls:
        request = submit(workspace, args, kind="calls" if decision == "answer" else "approvals")
        if decision == "cancel":
            body_of(workspace.server.call(workspace.agent_key, "POST", f"/requests/{request['id']}/cancel"))
        else:
            workspace.decide_next(decision, **fields)


@pytest.fixture(scope="module")
def history(server):
    workspace = Workspace(server)
    play(workspace, CALLS)
    return workspace


@pytest.fixture(scope="module")
def export(history):
    return history.read("/chain/export")


def ask_peer(version, check, export):
    done = subprocess.run(
        [sys.executable, PEER, check],
        env=os.environ | {"PYTHONPATH": str(ROOT / f".venv/chap-{version}")},
        input=json.dumps(export).encode(),
        stdout=subprocess.PIPE,
        timeout=PATIENCE_SECONDS,
        check=True,
    )
    verdict = json.loads(done.stdout)
    assert verdict["version"] == version
    return verdict


@pytest.mark.parametrize("version", VERSIONS)
def test_the_coordinator_recomputes_our_head(history, export, version):
    ours = history.read("/chain/verify")
    theirs = ask_peer(version, "verify", export)["result"]
    assert (theirs["ok"], theirs["entries_checked"], theirs["chain_head"]) == (
        True,
        ours["entries"],
        ours["head"],
    )


@pytest.mark.parametrize("version", VERSIONS)
def test_the_coordinator_notices_a_changed_entry(export, version):
    changed = deepcopy(export)
    entry = next(each for each in changed["audit"] if each["envelope"]["method"] == "task.create")
    entry["envelope"]["params"]["input"]["args"]["rate"] = "0.1"
    assert (
        f"seq {entry['seq'] + 1}: prev_hash mismatch"
        in ask_peer(version, "verify", changed)["error"]["message"]
    )


@pytest.mark.parametrize("version", VERSIONS)
def test_the_coordinator_notices_a_changed_last_entry(export, version):
    changed = deepcopy(export)
    changed["audit"][-1]["envelope"]["params"]["reason"] = "expired"
    assert "chain_head mismatch" in ask_peer(version, "verify", changed)["error"]["message"]


def test_the_coordinator_accepts_our_envelopes_and_ends_where_we_do(history, export):
    replayed = ask_peer("0.3.3", "replay", export)
    assert replayed["refused"] == []
    assert len(replayed["tasks"]) == len(CALLS)
    for task_id, task in replayed["tasks"].items():
        review = history.read(f"/reviews/{task_id}")
        state = {"denied": "declined", "cancelled": "cancelled"}.get(review["status"], "completed")
        assert (task["state"], task["output_digest"]) == (state, review["digest"])


def test_chap_analytics_counts_the_same_decisions_as_our_insights(server, tmp_path):
    workspace = Workspace(server)
    rules = [
        {"name": "Reads", "tool": "read", "action": "allow"},
        {"name": "Drops", "tool": "drop", "action": "deny"},
        {"name": "Wires", "tool": "wire", "action": "review", "approvals": 2},
    ]
    workspace.manage("PUT", "/policy", rules=rules)
    for tool in ["read", "read", "drop"]:
        submit(workspace, "{}", tool=tool)
    play(workspace, CALLS)
    submit(workspace, '{"amount": 9}', tool="wire")
    workspace.decide_next("edit", args='{"amount": 1}', rationale="Less", intent_preserved=False)

    file = tmp_path / "chain.json"
    file.write_text(json.dumps(workspace.read("/chain/export")))
    theirs = chap_analytics.frames(chap_analytics.from_json(str(file)))
    ours = workspace.read("/insights")

    for decider, reviewer in [("person", "human:sam@example.org"), ("rule", "service:policy")]:
        total = ours[decider]["total"]
        kinds = Counter(theirs.decisions[theirs.decisions.reviewer == reviewer].kind)
        overrides = total["edit"] + total["answer"]
        assert kinds == Counter(approve=total["approve"], reject=total["deny"], override=overrides)
    assert len(theirs.decisions) == 10
    changed = {each["name"]: each["count"] for each in ours["intents"]}["changed"]
    assert list(theirs.overrides.intent_preserved).count(False) == changed == 1
