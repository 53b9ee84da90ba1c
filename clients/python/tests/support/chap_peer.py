"""Puts an exported chain, from standard input, to whichever chap-coordinator is on PYTHONPATH."""

import json
import sys

from chap_coordinator import AuditEntry, Coordinator, CoordinatorOptions, __version__, content_hash


def verify(export):
    """Loads the entries as they are, and asks for the coordinator's own verdict."""
    coordinator = Coordinator(CoordinatorOptions(enable_chain=True))

    def dispatch(method, **params):
        params |= {"workspace": export["id"], "from": "service:auditor"}
        return coordinator.dispatch({"jsonrpc": "2.0", "id": method, "method": method, "params": params})

    dispatch("workspace.create", profiles=["core/1.0", "audit-scitt/1.0"])
    dispatch("participant.join", type="service")
    workspace = coordinator.workspaces[export["id"]]
    workspace.audit = [
        AuditEntry(
            seq=each["seq"], arrived=each["arrived"], envelope=each["envelope"], prev_hash=each["prev_hash"]
        )
        for each in export["audit"]
    ]
    workspace.chain_head = export["chain_head"]
    return dispatch("audit.verify_chain")


def replay(export):
    """Dispatches each CHAP envelope. The coordinator makes its own task ids, so ours are mapped to them."""
    coordinator = Coordinator()
    our_ids = (task["id"] for task in export["tasks"])
    their_ids, refused = {}, []
    for entry in export["audit"]:
        envelope = entry["envelope"]
        method, params = envelope["method"], envelope["params"]
        if method.startswith("countersign."):
            continue
        if "task_id" in params:
            params["task_id"] = their_ids[params["task_id"]]
        response = coordinator.dispatch(envelope)
        if "error" in response:
            refused.append({"seq": entry["seq"], "method": method, **response["error"]})
        elif method == "task.create":
            their_ids[next(our_ids)] = response["result"]["task_id"]
    tasks = coordinator.workspaces[export["id"]].tasks
    return {"refused": refused, "tasks": {ours: ending(tasks[theirs]) for ours, theirs in their_ids.items()}}


def ending(task):
    return {"state": task.state, "output_digest": content_hash(task.output)}


if __name__ == "__main__":
    check = {"verify": verify, "replay": replay}[sys.argv[1]]
    json.dump({"version": __version__, **check(json.load(sys.stdin))}, sys.stdout)
