import os
import subprocess
import sys
from threading import Thread

import pytest

from support.memory import sound_routes
from support.mock import MOCK_KEY, MockServer
from support.server import Server, Workspace

os.environ.update(PYDANTIC_AI_NO_VERSION_CHECK="1", PYDANTIC_AI_NO_BANNER="1", no_proxy="127.0.0.1")
for name in [name for name in os.environ if name.startswith("COUNTERSIGN_")]:
    del os.environ[name]


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("data"))
    try:
        server.start()
        yield server
    finally:
        server.stop()


@pytest.fixture
def workspace(server, monkeypatch):
    """Points `Countersign()` at a new workspace on the real server."""
    workspace = Workspace(server)
    monkeypatch.setenv("COUNTERSIGN_URL", server.url)
    monkeypatch.setenv("COUNTERSIGN_API_KEY", workspace.agent_key)
    return workspace


@pytest.fixture
def mock(monkeypatch):
    """Points `Countersign()` at a mock."""
    with MockServer() as mock:
        Thread(target=mock.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("COUNTERSIGN_URL", mock.url)
        monkeypatch.setenv("COUNTERSIGN_API_KEY", MOCK_KEY)
        yield mock
        mock.shutdown()


@pytest.fixture
def memory_mock(mock):
    """The mock, with memory that works and always recalls the same packet."""
    mock.routes = sound_routes()
    return mock


@pytest.fixture
def launch(tmp_path):
    """Starts a script as a process that does not outlive the test."""
    started = []

    def launch(script):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        started.append(subprocess.Popen([sys.executable, "-u", script], cwd=tmp_path, **pipes))
        return started[-1]

    yield launch
    for process in started:
        with process:
            process.kill()
