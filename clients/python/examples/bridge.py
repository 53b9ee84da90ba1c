"""Records a decision that was made elsewhere. COUNTERSIGN_API_KEY must be a relay key."""

import sys

from chap_pydantic_ai import ChapApprovalBridge
from pydantic_ai import ToolApproved, ToolCallPart

from countersign import RemoteCoordinator

bridge = ChapApprovalBridge(
    RemoteCoordinator(),  # in place of Coordinator()
    workspace=sys.argv[1],
    agent="agent:payer",
    reviewer="human:sam@example.org",
)
call = ToolCallPart("transfer", {"amount": 99.99, "to": "acct-7"})
edited = ToolApproved(override_args={"amount": 49.99, "to": "acct-7"})
print(bridge.record_decision(call, edited, rationale="Above the limit"))
