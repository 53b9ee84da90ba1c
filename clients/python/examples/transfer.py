"""Asks to send 100 to acct-7, and waits for you. Needs COUNTERSIGN_URL and COUNTERSIGN_API_KEY."""

from pydantic_ai import Agent, ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models.function import FunctionModel

from countersign import Countersign


def offline_model(messages, info):
    """Stands in for a real model: calls the tool, then repeats what it is told."""
    if len(messages) == 1:
        return ModelResponse([ToolCallPart("transfer", {"amount": 100, "to": "acct-7"})])
    told = [str(part.content) for message in messages[2:] for part in message.parts]
    return ModelResponse([TextPart(" ".join(told))])


agent = Agent(FunctionModel(offline_model), capabilities=[Countersign()])


@agent.tool_plain(requires_approval=True)
def transfer(amount: int, to: str) -> str:
    """Send money to an account."""
    print(f"transfer ran: amount={amount} to={to}")
    return f"Sent {amount} to {to}."


print("model was told:", agent.run_sync("Pay invoice 4411").output)
