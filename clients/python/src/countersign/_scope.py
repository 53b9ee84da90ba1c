"""Decides which body of memories a run reads from and adds to."""

import functools
import hashlib
import inspect
import os
import re
import subprocess
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

import anyio.to_thread
from pydantic_ai import FunctionToolset, RunContext
from pydantic_ai.capabilities import AbstractCapability, WrapperCapability

from ._errors import SettingsError

Scope = str | Callable[[RunContext[Any]], str | Awaitable[str]]

MAX_SCOPE_LENGTH = 256
GIT_SECONDS = 10
GIT_ADDRESSES = (
    re.compile(r"\w[\w+]*://(?:[^/]*@)?(?P<host>[^/@:]+|\[[\w:.]+\])(?::\d*)?/(?P<path>[^?#]+)"),
    # As scp has it. A single letter before the colon is a Windows drive.
    re.compile(r"(?:[^/]*@)?(?P<host>[^/@:]{2,}):(?!//)(?P<path>[^?#]+)"),
)


class Scoped(AbstractCapability[Any]):
    """A capability that shares its scope with the others on its agent."""

    scope: Scope | None


class ScopedToolset(FunctionToolset[Any]):
    """A toolset whose scope, once a run has settled it, that run's approvals carry."""

    scope: Scope | None


def read_scope(given: object) -> str:
    if not (isinstance(given, str) and given.strip() and not re.search("[\0\ud800-\udfff]", given)):
        raise SettingsError(f"scope must be some text, not {given!r}.")
    scope = given.strip()
    return scope if len(scope) <= MAX_SCOPE_LENGTH else _digest(scope)


def check_scope(given: object) -> None:
    if given is not None and not callable(given):
        read_scope(given)


def stated_scope(root: AbstractCapability[Any] | None) -> str | None:
    """The one scope that an agent's capabilities name, or else the environment's."""
    scopes: set[str] = set()

    def note(capability: AbstractCapability[Any]) -> None:
        if isinstance(capability, WrapperCapability):
            capability.wrapped.apply(note)
        elif isinstance(capability, Scoped) and isinstance(capability.scope, str):
            scopes.add(read_scope(capability.scope))

    if root:
        root.apply(note)
    if len(scopes) > 1:
        raise SettingsError(
            f"This agent has the scopes {sorted(scopes)}, so it would never recall its corrections. "
            "Give a scope to Memory alone, and approvals will carry it."
        )
    text = scopes.pop() if scopes else os.environ.get("COUNTERSIGN_SCOPE", "").strip()
    return read_scope(text) if text else None


def toolset_scope(ctx: RunContext[Any]) -> str | None:
    toolsets: list[object] = []
    if ctx.tool_manager:
        ctx.tool_manager.toolset.apply(toolsets.append)
    scopes = (each.scope for each in toolsets if isinstance(each, ScopedToolset))
    return next((scope for scope in scopes if isinstance(scope, str)), None)


async def resolve_scope(given: Scope | None, ctx: RunContext[Any]) -> str:
    if callable(given):
        # No fallback if it gives nothing: that would pool the memories of tenants it was to keep apart.
        chosen = given(ctx)
        return read_scope(await chosen if inspect.isawaitable(chosen) else chosen)
    if given is not None:
        return read_scope(given)
    stated = stated_scope(ctx.agent.root_capability if ctx.agent else None)
    return stated or await anyio.to_thread.run_sync(_project_scope, Path.cwd())


@functools.cache
def _project_scope(folder: Path) -> str:
    origin = _git(folder, "config", "--get", "remote.origin.url")
    for address in GIT_ADDRESSES:
        if found := address.match(origin):
            # Every way to clone one repository gives one name, and no password is part of it.
            name = f"{found['host'].lower()}/{found['path'].strip('/').removesuffix('.git')}"
            return f"git:{name}" if len(f"git:{name}") <= MAX_SCOPE_LENGTH else f"git:{_digest(name)}"
    project = Path(_git(folder, "rev-parse", "--show-toplevel") or folder).resolve()
    return f"local:{_digest(str(project))}"


def _git(folder: Path, *arguments: str) -> str:
    """Empty if there is no Git, no repository or no such setting."""
    try:
        done = subprocess.run(["git", *arguments], cwd=folder, capture_output=True, timeout=GIT_SECONDS)
    except OSError:
        return ""
    except subprocess.TimeoutExpired as error:
        raise SettingsError("Git did not name the project in time. Set COUNTERSIGN_SCOPE.") from error
    return done.stdout.decode(errors="replace").strip()


def _digest(text: str) -> str:
    return f"sha256:{hashlib.sha256(text.encode(errors='surrogateescape')).hexdigest()}"
