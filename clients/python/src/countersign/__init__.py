"""Have people approve, edit or deny the tool calls of a Pydantic AI agent."""

from ._capability import Countersign
from ._coordinator import RemoteCoordinator
from ._errors import BadAnswerError, CountersignError, RefusedError, SettingsError
from ._paused import PausedRun

__all__ = [
    "BadAnswerError",
    "Countersign",
    "CountersignError",
    "PausedRun",
    "RefusedError",
    "RemoteCoordinator",
    "SettingsError",
]
