from pydantic import BaseModel
from pydantic_ai import DeferredToolRequests
from pydantic_ai.messages import ModelMessage


class PausedRun(BaseModel, defer_build=True, ser_json_bytes="base64", val_json_bytes="base64"):
    """All that a later process needs to carry on. Save it with `model_dump_json()`."""

    requests: DeferredToolRequests
    """The run's output."""
    messages: list[ModelMessage]
    """The run's `all_messages()`."""
