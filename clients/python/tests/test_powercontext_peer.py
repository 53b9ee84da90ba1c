"""PowerContext's own client, which refuses any status or field that it does not expect, on our server."""

import asyncio

import pytest

from countersign import Countersign
from support.agents import Payer

sdk = pytest.importorskip("powercontext.client", reason="PowerContext needs Python 3.11")
wire = pytest.importorskip("powercontext.http")


@pytest.fixture
def ask(workspace, tmp_path, monkeypatch):
    monkeypatch.setenv("POWERCONTEXT_CLIENT_CONFIG_FILE", str(tmp_path / "none.json"))

    async def ask(method, request, token):
        async with sdk.PowerContextClient(f"{workspace.server.url}/api/memory", token=token) as client:
            return await getattr(client, method)(request)

    return lambda method, request, token=workspace.agent_key: asyncio.run(ask(method, request, token))


def test_all_six_calls(workspace, ask):
    running = Payer(Countersign()).start()
    workspace.decide_next("deny", rationale="Alice has left the company")
    running.result()

    scope = ask("resolve_scope_binding", wire.ResolveScopeBindingRequest()).scope_id
    assert scope == "default"
    named = wire.ResolveScopeBindingRequest(explicit_scope_id="project:billing")
    assert ask("resolve_scope_binding", named).scope_id == "project:billing"

    note = wire.RememberMemoryRequest(scope_id=scope, kind="fact", text="Alice banks in 上海")
    assert [ask("remember_memory", note).changed for _ in range(2)] == [True, False]

    found = ask("search_memory", wire.SearchMemoryRequest(scope_id=scope, query="alice", mode="hybrid"))
    assert sorted(hit.memory.kind for hit in found.hits) == ["fact", "precedent"]

    context = ask("prepare_context", wire.PrepareContextRequest(scope_id=scope, query="transfer to alice"))
    assert "Alice has left the company" in context.content
    nothing = ask("prepare_context", wire.PrepareContextRequest(scope_id="another", query="alice"))
    assert (nothing.status, nothing.content) == ("empty", None)

    source = wire.CaptureContentSourceRequest(scope_id=scope, source_id="s1", content="Hello")
    assert [ask("capture_content_source", source).position for _ in range(2)] == [1, 1]

    flushes = [ask("flush_memory", wire.FlushMemoryRequest(scope_id=scope)) for _ in range(2)]
    assert [(each.status, each.current_cursor) for each in flushes] == [("processed", 1), ("idle", 1)]


def test_it_understands_our_refusals(ask):
    source = wire.CaptureContentSourceRequest(scope_id="default", source_id="s1", content="Hello")
    with pytest.raises(sdk.UnauthorizedResponseError):
        ask("capture_content_source", source, token="not-a-key")

    ask("capture_content_source", source)
    with pytest.raises(sdk.ServerResponseError) as raised:
        ask("capture_content_source", source.model_copy(update={"content": "Changed"}))
    assert (raised.value.status_code, raised.value.code) == (409, "idempotency_conflict")
