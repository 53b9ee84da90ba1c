import pytest

from countersign import Countersign, Memory, MemoryToolset, RemoteCoordinator, SettingsError
from support.agents import TO_ALICE, Payer
from support.mock import Reply

SOUND = {"url": "http://127.0.0.1:3000", "api_key": "secret-key"}
CLIENTS = [Countersign, Memory, MemoryToolset, RemoteCoordinator]


@pytest.mark.parametrize("variable", ["COUNTERSIGN_URL", "COUNTERSIGN_API_KEY"])
def test_a_missing_setting_is_named(mock, monkeypatch, variable):
    monkeypatch.delenv(variable)
    with pytest.raises(SettingsError, match=f"Set {variable}"):
        Countersign()


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"url": "localhost:3000"}, "COUNTERSIGN_URL"),
        ({"url": "http://"}, "COUNTERSIGN_URL"),
        ({"url": "http://localhost:port"}, "COUNTERSIGN_URL"),
        ({"url": "http://localhost:99999"}, "COUNTERSIGN_URL"),
        ({"url": "http://localhost/api/v1"}, "COUNTERSIGN_URL"),
        ({"url": "http://sam:secret-key@localhost"}, "COUNTERSIGN_URL"),
        ({"url": "https://example.org/?key=secret-key"}, "COUNTERSIGN_URL"),
        ({"url": "https://example.org/#top"}, "COUNTERSIGN_URL"),
        ({"api_key": "secret-kéy"}, "COUNTERSIGN_API_KEY"),
        ({"api_key": " "}, "COUNTERSIGN_API_KEY"),
        ({"api_key": "Bearer secret-key"}, "COUNTERSIGN_API_KEY"),
        ({"scope": ""}, "scope"),
        ({"expires_in": 1.5}, "expires_in"),
        ({"timeout": 0}, "timeout"),
        ({"timeout": float("nan")}, "timeout"),
        ({"timeout": 5, "wait": False}, "timeout"),
        ({"editable": "false"}, "editable"),
    ],
)
def test_a_bad_setting_is_named_without_showing_the_key(settings, named):
    with pytest.raises(SettingsError, match=named) as raised:
        Countersign(**SOUND | settings)
    assert "secret-key" not in str(raised.value)


@pytest.mark.parametrize("client", CLIENTS)
def test_the_key_is_not_printed(client):
    assert "secret-key" not in repr(client(**SOUND))


@pytest.mark.parametrize("client", CLIENTS)
@pytest.mark.parametrize(
    "host", ["example.org", "192.0.2.1", "localhost.example.org", "127.0.0.1.example.org"]
)
def test_plain_http_to_another_machine_needs_consent(client, host, monkeypatch):
    """Nothing is sent: these only read their settings."""
    with pytest.raises(SettingsError, match="COUNTERSIGN_ALLOW_INSECURE_HTTP"):
        client(url=f"http://{host}", api_key="k")
    client(url=f"https://{host}", api_key="k")
    client(url=f"http://{host}", api_key="k", allow_insecure_http=True)
    monkeypatch.setenv("COUNTERSIGN_ALLOW_INSECURE_HTTP", " True ")
    client(url=f"http://{host}", api_key="k")
    with pytest.raises(SettingsError):
        client(url=f"http://{host}", api_key="k", allow_insecure_http=False)


@pytest.mark.parametrize("host", ["LocalHost", "127.0.0.2", "[::1]"])
def test_plain_http_to_this_machine_does_not(host):
    assert Countersign(url=f"http://{host}:3000", api_key="k").allow_insecure_http is None


def test_loopback_is_not_reached_through_a_proxy(workspace, mock, monkeypatch):
    workspace.manage("PUT", "/policy", rules=[{"name": "Anything", "action": "allow"}])
    mock.replies = [Reply(status=400)]
    monkeypatch.setenv("http_proxy", mock.url)
    monkeypatch.setenv("no_proxy", "example.org")
    payer = Payer(Countersign(url=workspace.server.url, api_key=workspace.agent_key))
    payer.run()
    assert (payer.ran, mock.heard) == ([TO_ALICE], [])


@pytest.mark.parametrize(
    ("argument", "variable", "bad"),
    [
        ("timeout", "COUNTERSIGN_MEMORY_TIMEOUT", [0, -1, float("inf"), True, "10s"]),
        ("context_bytes", "COUNTERSIGN_CONTEXT_BYTES", [511, 32769, 8000.5, "8k"]),
        ("capture_bytes", "COUNTERSIGN_CAPTURE_BYTES", [511, 32769]),
        ("flush_every", "COUNTERSIGN_FLUSH_EVERY", [0, 101, True]),
        ("capture", "COUNTERSIGN_CAPTURE", ["maybe", 2]),
    ],
)
def test_a_bad_memory_setting_is_named_as_it_was_given(monkeypatch, argument, variable, bad):
    for value in bad:
        with pytest.raises(SettingsError, match=f"^{argument} must"):
            Memory(**SOUND, **{argument: value})
        monkeypatch.setenv(variable, str(value))
        with pytest.raises(SettingsError, match=f"^{variable} must"):
            Memory(**SOUND)


def test_arguments_win_over_the_environment_and_may_be_untidy(workspace, mock):
    workspace.manage("PUT", "/policy", rules=[{"name": "Anything", "action": "allow"}])
    payer = Payer(Countersign(url=f" {workspace.server.url}/", api_key=f"{workspace.agent_key}\n"))
    payer.run()
    assert (payer.ran, mock.heard) == ([TO_ALICE], [])
