"""Times CHAP's reference coordinator in process, and prints its best rates as JSON."""

import json
import tempfile
import time
from typing import Any

from chap_coordinator import Coordinator, CoordinatorOptions
from chap_coordinator.storage.sqlite import SqliteStore

AGENT, PERSON = "agent:payer", "human:sam@example.org"
TRIES = 5


def send(coordinator: Any, method: str, sender: str, **params: Any) -> Any:
    params = {"workspace": "wsp_bench", "from": sender, **params}
    return coordinator.dispatch({"jsonrpc": "2.0", "id": "1", "method": method, "params": params})["result"]


def opened(options: Any) -> Any:
    coordinator = Coordinator(options)
    send(coordinator, "workspace.create", PERSON, profiles=["core/1.0", "review/1.0", "audit-scitt/1.0"])
    send(coordinator, "participant.join", AGENT, type="agent")
    send(coordinator, "participant.join", PERSON, type="human")
    return coordinator


def cycles_per_second(coordinator: Any, cycles: int) -> float:
    start = time.perf_counter()
    for _ in range(cycles):
        call = {"tool": "transfer", "args": {"amount": 100, "to": "acct-7"}, "tool_call_id": "c1"}
        task = send(coordinator, "task.create", AGENT, assignee=AGENT, kind="transfer", input=call)["task_id"]
        send(coordinator, "task.complete", AGENT, task_id=task, output=call)
        send(coordinator, "review.request", AGENT, task_id=task, artefact=call, to=PERSON)
        diff = [{"op": "replace", "path": "/args/amount", "value": 50}]
        send(coordinator, "decide.override", PERSON, task_id=task, diff=diff, rationale="Above the limit")
    return cycles / (time.perf_counter() - start)


def first_cycles() -> float:
    with tempfile.TemporaryDirectory() as directory:
        return cycles_per_second(opened(CoordinatorOptions(store=SqliteStore(f"{directory}/chap.db"))), 25)


def verified_per_second(coordinator: Any) -> float:
    start = time.perf_counter()
    checked = send(coordinator, "audit.verify_chain", PERSON)["entries_checked"]
    return float(checked / (time.perf_counter() - start))


in_memory = opened(CoordinatorOptions())
cycles_per_second(in_memory, 100)
best = {
    "cycles": max(first_cycles() for _ in range(TRIES)),
    "verified": max(verified_per_second(in_memory) for _ in range(TRIES)),
}
print(json.dumps(best))
