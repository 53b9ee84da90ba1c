"""Have people approve, edit or deny the tool calls of a Pydantic AI agent."""

from ._capability import Countersign
from ._coordinator import RemoteCoordinator
from ._errors import BadAnswerError, CountersignError, RefusedError, SettingsError
from ._memory.capability import Memory
from ._memory.toolset import MemoryToolset
from ._paused import PausedRun

__all__ = [
    "BadAnswerError",
    "Countersign",
    "CountersignError",
    "Memory",
    "MemoryToolset",
    "PausedRun",
    "RefusedError",
    "RemoteCoordinator",
    "SettingsError",
]
