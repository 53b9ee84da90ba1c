import pytest

from countersign import Countersign, SettingsError
from support.agents import TO_ALICE, Payer

SOUND = {"url": "http://127.0.0.1:3000", "api_key": "secret-key"}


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


def test_the_key_is_not_printed():
    assert "secret-key" not in repr(Countersign(**SOUND))


def test_arguments_win_over_the_environment_and_may_be_untidy(workspace, mock):
    workspace.manage("PUT", "/policy", rules=[{"name": "Anything", "action": "allow"}])
    payer = Payer(Countersign(url=f" {workspace.server.url}/", api_key=f"{workspace.agent_key}\n"))
    payer.run()
    assert (payer.ran, mock.heard) == ([TO_ALICE], [])
