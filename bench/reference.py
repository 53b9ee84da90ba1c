"""Times CHAP's reference coordinator, in process on SQLite, and prints its rates as JSON."""

import json
import tempfile
import time
from typing import Any

from chap_coordinator import Coordinator, CoordinatorOptions
from chap_coordinator.storage.sqlite import SqliteStore

AGENT, PERSON = "agent:payer", "human:sam@example.org"
CYCLES = 1000


def send(method: str, sender: str, **params: Any) -> Any:
    params = {"workspace": "wsp_bench", "from": sender, **params}
    answer = coordinator.dispatch({"jsonrpc": "2.0", "id": "1", "method": method, "params": params})
    return answer["result"]


def cycle() -> None:
    call = {"tool": "transfer", "args": {"amount": 100, "to": "acct-7"}, "tool_call_id": "c1"}
    task = send("task.create", AGENT, assignee=AGENT, kind="transfer", input=call)["task_id"]
    send("task.complete", AGENT, task_id=task, output=call)
    send("review.request", AGENT, task_id=task, artefact=call, to=PERSON)
    diff = [{"op": "replace", "path": "/args/amount", "value": 50}]
    send("decide.override", PERSON, task_id=task, diff=diff, rationale="Above the limit")


with tempfile.TemporaryDirectory() as directory:
    coordinator = Coordinator(CoordinatorOptions(store=SqliteStore(f"{directory}/chap.db")))
    send("workspace.create", PERSON, profiles=["core/1.0", "review/1.0", "audit-scitt/1.0"])
    send("participant.join", AGENT, type="agent")
    send("participant.join", PERSON, type="human")

    start = time.perf_counter()
    for _ in range(CYCLES):
        cycle()
    written = time.perf_counter()
    checked = send("audit.verify_chain", PERSON)["entries_checked"]
    verified = time.perf_counter()

print(json.dumps({"cycles": CYCLES / (written - start), "verified": checked / (verified - written)}))
