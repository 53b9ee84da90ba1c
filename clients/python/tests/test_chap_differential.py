"""The same random envelopes go to /chap and to chap-coordinator, whose answers must agree.

They may part only in the ways that `stricter` names, which are the ones that docs/chap.md lists.
"""

import json
import random
import re
from collections import Counter

import pytest
from chap_coordinator import Coordinator, content_hash

from support.server import body_of

AGENTS = ["agent:payer", "agent:mailer"]
PEOPLE = ["human:sam@example.org", "human:kim@example.org", "human:lee@example.org"]
CONTENTS = [
    {"tool": "transfer", "args": {"amount": 100}, "tool_call_id": "c1"},
    {"amount": 1},
    "text",
    [1, 2],
]
DIFFS = [
    [{"op": "replace", "path": "/args/amount", "value": 50}],
    [{"op": "replace", "path": "/amount", "value": 2}],
    [{"op": "add", "path": "/0", "value": 0}],
    [{"op": "replace", "path": "/tool", "value": "other"}],
    [{"op": "remove", "path": "/nothing"}],
    [{"op": "add", "path": "/__proto__", "value": 1}],
    [{"path": "/amount"}],
]
DECIDING = ("decide.approve", "decide.reject", "decide.override", "abstain.declare")
NEXT_STEPS = {
    "created": ["task.update", "task.complete", "task.complete", "review.request"],
    "review_requested": [*DECIDING, "decide.approve", "decide.approve", "review.request"],
}
ANY_STEP = [*DECIDING, "task.update", "task.complete", "review.request", "escalate.raise", "control.cancel"]


class Pair:
    """Both coordinators. Tasks go by the reference's ids."""

    def __init__(self, server, workspace, relay):
        self.server, self.id, self.relay = server, workspace.id, relay
        self.reference, self.our_ids = Coordinator(), {}
        self.theirs("workspace.create", profiles=["core/1.0", "review/1.0", "control/1.0"])
        for person in PEOPLE[1:]:
            workspace.manage(
                "POST", "/members", email=person.removeprefix("human:"), name="A", role="reviewer"
            )
        self.keys = {
            name: workspace.manage("POST", "/keys", participant=name)["key"] for name in AGENTS + PEOPLE
        }
        if relay:
            key = workspace.manage("POST", "/keys", participant="service:relay", relay=True)["key"]
            self.keys = dict.fromkeys([*self.keys, "human:stranger"], key)
        for name in AGENTS + PEOPLE:
            self.theirs("participant.join", type=name.split(":")[0], **{"from": name})

    @property
    def tasks(self):
        return self.reference.workspaces[self.id].tasks

    def envelope(self, method, params):
        return {"jsonrpc": "2.0", "id": 1, "method": method, "params": {"workspace": self.id, **params}}

    def theirs(self, method, **params):
        return self.reference.dispatch(self.envelope(method, params))

    def ours(self, sender, method, params):
        text = re.sub(
            r"tsk_\w+", lambda id: self.our_ids.get(id[0], id[0]), json.dumps(self.envelope(method, params))
        )
        headers = {"authorization": f"Bearer {self.keys[sender]}"}
        return body_of(self.server.http.post("/chap", headers=headers, content=text))


def invent(pick, pair, task):
    """Mostly a step that makes sense for the task, and sometimes any step from anyone."""
    sensible = pick.random() < 0.8
    method = (
        pick.choice(NEXT_STEPS.get(task.state, ANY_STEP) if sensible else ANY_STEP) if task else "task.create"
    )
    likely = PEOPLE if method in DECIDING else [task.assignee] if task else AGENTS
    sender = pick.choice(likely if pick.random() < 0.85 else list(pair.keys))
    content = task.pending_artefact if task and task.pending_artefact and sensible else pick.choice(CONTENTS)
    assignee = pick.choice([sender] * 8 + [*AGENTS, PEOPLE[0], "agent:nobody"])
    digest = pick.choice([{}, *[{"approved_artefact_digest": content_hash(content)}] * 4])
    params = {
        "task.create": {
            "kind": "work",
            "input": content,
            "assignee": assignee,
            "review_required": pick.random() < 0.3,
        },
        "task.update": {"state": pick.choice(["in_progress"] * 3 + ["completed", "declined", "nonsense"])},
        "task.complete": {"output": content},
        "review.request": {
            "artefact": content,
            "to": pick.choice([PEOPLE[0], PEOPLE[:2], PEOPLE, PEOPLE, [f"workspace:{pair.id}"], []]),
            "rule": pick.choice([None, None, "any_one_approves", "all_approve", "quorum:2", "quorum:0"]),
        },
        "decide.approve": digest | {"tags": pick.choice([["fine"]] * 9 + ["fine"])},
        "decide.reject": digest | {"comment": "No", "request_revision": pick.random() < 0.5},
        "decide.override": digest | {"diff": pick.choice(DIFFS[:3] * 2 + DIFFS), "rationale": "Better"},
        "abstain.declare": {"reason": "Unsure"},
        "escalate.raise": {"new_task": {"assignee": assignee}},
        "control.cancel": {"reason": "Not needed"},
    }[method]
    if task:
        params["original_task_id" if method == "escalate.raise" else "task_id"] = task.id
    if pick.random() < 0.04:
        del params[pick.choice([name for name in params if name != "output"] or list(params))]
    return sender, method, params | {"from": sender}


def stricter(pair, task, sender, method, params):
    """Why we may refuse this whatever the reference says, judged from the reference's own state."""
    if not task:
        return None
    review, parties = task.review, (task.assignee, task.delegator)
    votes = review.decisions if review else []
    revised = any(each.state == "in_progress" for each in task.history) and review
    closed = task.state in ("declined", "escalated") or (task.state == "completed" and review)
    reasons = {
        "agents see only their own tasks": not pair.relay and sender in AGENTS and sender not in parties,
        "only reviewers decide": method in DECIDING
        and sender in AGENTS
        and (task.review_required or not pair.relay),
        "nobody decides on their own work": method in DECIDING and sender == task.assignee,
        "one vote each": method in DECIDING and any(each["reviewer"] == sender for each in votes),
        "only the assignee hands in work": method in ("task.complete", "review.request")
        and sender != task.assignee,
        "only parties change a task": method in ("task.update", "control.cancel", "escalate.raise")
        and sender not in parties,
        "a closed task stays closed": closed
        and method in ("review.request", "escalate.raise", "control.cancel"),
        "only a call's arguments are edited": not pair.relay
        and task.pending_artefact == CONTENTS[0]
        and params.get("diff") in DIFFS[2:4],
        "a digest after any change": not pair.relay
        and method.startswith("decide.")
        and "approved_artefact_digest" not in params
        and (revised or any(each.state == "abstained" for each in task.history)),
    }
    return next((reason for reason, applies in reasons.items() if applies), None)


def more_votes_needed(pair, task, method):
    """Where the reference completes a task on fewer fresh approvals than its rule asks for."""
    if not task or not task.review or task.review.rule == "any_one_approves":
        return None
    if method == "decide.override" and not pair.relay:
        return "an override is one approval"
    revised = any(each["kind"] != "approve" for each in task.review.decisions) or any(
        each.state == "in_progress" for each in task.history
    )
    return "no vote outlives a revision" if method == "decide.approve" and revised else None


def has_two_faults(task, sender, params, ours, theirs):
    """Bad params, and also a sender or a state that is wrong."""
    codes = {comparable(ours), comparable(theirs)}
    misplaced = sender not in AGENTS + PEOPLE or (task and task.state == "cancelled" and "artefact" in params)
    return misplaced and len(codes) == 2 and -32602 in codes


def comparable(response):
    result = response.get("result")
    if result is None:
        return response["error"]["code"]
    return {name: "an id" if name.endswith(("_id", "_from")) else value for name, value in result.items()}


@pytest.mark.parametrize("relay", [False, True], ids=["own keys", "relay key"])
def test_we_answer_as_the_reference_does(server, workspace, relay):
    pick, pair, seen = random.Random(7), Pair(server, workspace, relay), Counter()
    for _ in range(250):
        task = None
        for _ in range(9):
            sender, method, params = invent(pick, pair, task)
            ours = pair.ours(sender, method, params)
            if "error" in ours and (reason := stricter(pair, task, sender, method, params)):
                seen[reason] += 1
                continue
            held_back = more_votes_needed(pair, task, method)
            theirs = pair.theirs(method, **params)
            if task and task.review_required:
                # We address a required review to the workspace, and do not list its people to an agent.
                for answer in (ours, theirs):
                    answer.get("result", {}).pop("requested_to", None)
            if held_back and comparable(ours) != comparable(theirs):
                assert (ours["result"]["state"], theirs["result"]["state"]) == (
                    "review_requested",
                    "completed",
                )
                seen[held_back] += 1
                break
            if "error" in ours and "error" in theirs and has_two_faults(task, sender, params, ours, theirs):
                seen["of two faults, either is named"] += 1
                continue
            assert comparable(ours) == comparable(theirs), (method, params, ours, theirs, task)
            seen[method if "result" in ours else comparable(ours)] += 1

            made = {"task.create": "task_id", "escalate.raise": "new_task_id"}.get(method)
            if made and "result" in ours:
                pair.our_ids[theirs["result"][made]] = ours["result"][made]
                task = pair.tasks[theirs["result"][made]]
            elif task:
                task = pair.tasks[task.id]
                if task.state not in (*NEXT_STEPS, "in_progress") and pick.random() < 0.4:
                    break

    assert {"task.create", *ANY_STEP, -32602, -32010, -32011, -32012, -32014, -32061, -32074} <= seen.keys()
    assert workspace.read("/chain/verify?full=true")["ok"]
