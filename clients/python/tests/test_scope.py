"""Which scope a run gets, and that its memory and its approvals agree on it."""

import hashlib
import subprocess

import pytest

from countersign import Countersign, Memory, MemoryToolset, RefusedError, SettingsError
from support.agents import Payer, call
from support.memory import PREPARE, SEARCH
from support.mock import Reply

SEARCHING = [call("memory_search", {"query": "alice"})]


@pytest.fixture(autouse=True)
def project(memory_mock, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path.parent))


def clone_of(origin):
    subprocess.run(["git", "init", "--quiet"], check=True)
    subprocess.run(["git", "remote", "add", "origin", origin], check=True)


def scope_of(mock, memory):
    Payer(memory, SEARCHING).run()
    return mock.bodies(PREPARE)[-1]["scope_id"]


def sha256(text):
    return f"sha256:{hashlib.sha256(str(text).encode()).hexdigest()}"


def test_the_argument_comes_before_the_environment_and_that_before_git(mock, monkeypatch):
    clone_of("https://example.org/acme/billing")
    monkeypatch.setenv("COUNTERSIGN_SCOPE", " from-environment ")
    assert scope_of(mock, Memory(scope=" given ")) == "given"
    assert scope_of(mock, Memory()) == "from-environment"
    monkeypatch.setenv("COUNTERSIGN_SCOPE", "")
    assert scope_of(mock, Memory()) == "git:example.org/acme/billing"


@pytest.mark.parametrize(
    "origin",
    [
        "https://sam:p@ss@Example.org/acme/billing.git/",
        "https://example.org/acme/billing.git?token=abc",
        "git@example.org:acme/billing.git",
        "ssh://git@example.org:2222/acme/billing",
    ],
)
def test_every_way_to_clone_gives_one_scope(mock, origin):
    clone_of(origin)
    assert scope_of(mock, Memory()) == "git:example.org/acme/billing"


@pytest.mark.parametrize("origin", ["/srv/billing.git", "file:///srv/billing.git", "C:/billing"])
def test_without_a_remote_origin_it_is_the_projects_path(mock, tmp_path, monkeypatch, origin):
    clone_of(origin)
    (tmp_path / "src").mkdir()
    monkeypatch.chdir("src")
    assert scope_of(mock, Memory()) == f"local:{sha256(tmp_path.resolve())}"


def test_without_git_it_is_the_working_folder(mock, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert scope_of(mock, Memory()) == f"local:{sha256(tmp_path.resolve())}"


def test_a_long_scope_becomes_its_hash(mock):
    clone_of(f"git@example.org:{'x' * 250}")
    assert scope_of(mock, Memory(scope="账" * 256)) == "账" * 256
    assert scope_of(mock, Memory(scope="账" * 257)) == sha256("账" * 257)
    assert scope_of(mock, Memory()) == "git:" + sha256(f"example.org/{'x' * 250}")


@pytest.mark.parametrize("is_async", [False, True])
def test_a_callback_is_asked_once_a_run_and_everything_carries_its_answer(mock, is_async):
    asked = []

    def tenant(ctx):
        asked.append(ctx.deps)
        return f"tenant:{ctx.deps}"

    async def tenant_later(ctx):
        return tenant(ctx)

    mock.replies = [Reply(status=422)]
    memory = Memory(scope=tenant_later if is_async else tenant, capture=True)
    payer = Payer(Countersign(), SEARCHING, [call()], others=[memory])
    for name in ("a", "b"):
        mock.heard.clear()
        with pytest.raises(RefusedError):
            payer.run(deps=name)
        sent = [body for path in {heard.path for heard in mock.heard} for body in mock.bodies(path)]
        assert {body.get("scope_id") or body["scope"] for body in sent} == {f"tenant:{name}"}
    assert asked == ["a", "b"]


@pytest.mark.parametrize(
    "pair",
    [
        lambda: (Countersign(scope="billing"), Memory()),
        lambda: (Memory(scope="billing"), Countersign(scope="billing")),
        lambda: (Countersign(), Memory(scope="billing").prefix_tools("past")),
    ],
    ids=["on approvals", "on both", "on a wrapped memory"],
)
def test_a_scope_given_to_either_serves_both(mock, pair):
    mock.replies = [Reply(status=422)]
    with pytest.raises(RefusedError):
        Payer(None, others=pair()).run()
    assert mock.bodies(PREPARE)[0]["scope_id"] == mock.bodies("/api/v1/requests")[0]["scope"] == "billing"


def test_the_toolset_takes_the_scope_of_the_approvals(mock):
    Payer(Countersign(scope="billing"), SEARCHING).run(toolsets=[MemoryToolset()])
    assert mock.bodies(SEARCH)[0]["scope_id"] == "billing"


@pytest.mark.parametrize("scope", [None, "billing"])
def test_approvals_without_a_scope_take_the_toolset_s(mock, scope):
    mock.replies = [Reply(status=422)]
    with pytest.raises(RefusedError):
        Payer(Countersign(), SEARCHING, [call()]).run(toolsets=[MemoryToolset(scope=scope)])
    assert mock.bodies("/api/v1/requests")[0]["scope"] == mock.bodies(SEARCH)[0]["scope_id"]


def test_scopes_that_disagree_stop_the_run_before_the_model_is_asked():
    payer = Payer(Countersign(scope="a"), others=[Memory(scope="b")])
    with pytest.raises(SettingsError, match=r"\['a', 'b'\]"):
        payer.run()
    assert payer.inputs == []


@pytest.mark.parametrize("bad", [" ", 5, "a\0b"])
@pytest.mark.parametrize("client", [Memory, MemoryToolset, Countersign])
def test_a_bad_scope_is_refused_when_it_is_given(client, bad):
    with pytest.raises(SettingsError, match="scope must"):
        client(scope=bad)


@pytest.mark.parametrize(
    ("callback", "error"), [(lambda ctx: None, SettingsError), (lambda ctx: {}["t"], KeyError)]
)
def test_a_callback_that_fails_does_not_fall_back_to_a_shared_scope(mock, monkeypatch, callback, error):
    monkeypatch.setenv("COUNTERSIGN_SCOPE", "everyone")
    with pytest.raises(error):
        Payer(Memory(scope=callback)).run()
    assert mock.heard == []
