"""Pays two invoices. Edit the first transfer, and see the second run start from your correction.

Needs COUNTERSIGN_URL and COUNTERSIGN_API_KEY.
"""

from pydantic_ai import Agent, ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models.function import FunctionModel

from countersign import Countersign, Memory


def offline_model(messages, info):
    """Stands in for a real model: repeats what it recalls, and with nothing to go on, asks to send 100."""
    *recalled, _prompt = messages[0].parts
    if recalled:
        return ModelResponse([TextPart(recalled[0].content)])
    if len(messages) == 1:
        return ModelResponse([ToolCallPart("transfer", {"amount": 100, "to": "acct-7"})])
    return ModelResponse([TextPart("Done.")])


memory = Memory(scope="example:recall", capture=True)
agent = Agent(FunctionModel(offline_model), capabilities=[Countersign(), memory])


@agent.tool_plain(requires_approval=True)
def transfer(amount: int, to: str) -> str:
    """Send money to an account."""
    print(f"transfer ran: amount={amount} to={to}")
    return f"Sent {amount} to {to}."


print("first run:", agent.run_sync("Transfer 100 to acct-7 for invoice 4411").output)
print("second run:", agent.run_sync("Transfer 100 to acct-7 for invoice 4412").output)
