"""The built server on loopback, and a person who reviews in it."""

import json
import os
import secrets
import socket
import subprocess
import time
from contextlib import suppress
from decimal import Decimal
from pathlib import Path

import httpx2

ROOT = Path(__file__).parents[4]
PATIENCE_SECONDS = 60


def eventually(look):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := look()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.03)
    return found


class Server:
    def __init__(self, data_dir):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.operator_key = secrets.token_hex(24)
        self.data_dir = data_dir
        self.http = httpx2.Client(base_url=self.url, timeout=PATIENCE_SECONDS)

    def start(self, **more_settings):
        # Nothing else is inherited: a developer's DATABASE_URL is not ours to write to.
        settings = {
            "PATH": os.environ["PATH"],
            "PORT": str(self.port),
            "COUNTERSIGN_DATA_DIR": str(self.data_dir),
            "COUNTERSIGN_ADMIN_KEY": self.operator_key,
            "NEXT_TELEMETRY_DISABLED": "1",
            **more_settings,
        }
        self.process = subprocess.Popen(["node", "dist/countersign.js", "serve"], cwd=ROOT, env=settings)
        eventually(self._is_ready)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def stop(self):
        self.http.close()
        self.process.terminate()
        self.process.wait(PATIENCE_SECONDS)

    def call(self, key, method, path, **options):
        headers = {"authorization": f"Bearer {key}"}
        return self.http.request(method, f"/api/v1{path}", headers=headers, **options)

    def _is_ready(self):
        assert self.process.poll() is None, "The server did not start. Has `npm run build` been run?"
        with suppress(httpx2.TransportError):
            return self.http.get("/api/health").is_success


class Workspace:
    """A new workspace, with one agent and one reviewer, Sam."""

    def __init__(self, server):
        self.server = server
        self.id = f"wsp_{secrets.token_hex(6)}"
        body_of(server.call(server.operator_key, "POST", "/workspaces", json={"id": self.id}))
        sam = self.manage("POST", "/members", email="sam@example.org", name="Sam", role="reviewer")
        self.reviewer_key = self.manage("POST", "/keys", participant=sam["participant"])["key"]
        agent = self.manage("POST", "/keys", participant="agent:payer")
        self.agent_key, self.agent_key_id = agent["key"], agent["id"]

    def manage(self, method, path, **body):
        path = f"/workspaces/{self.id}{path}"
        return body_of(self.server.call(self.server.operator_key, method, path, json=body or None))

    def read(self, path):
        return body_of(self.server.call(self.reviewer_key, "GET", path))

    def pending(self):
        return self.read("/pending")["reviews"]

    def next_review(self):
        return eventually(self.pending)[0]

    def status_of(self, review):
        return self.read(f"/reviews/{review['id']}")["status"]

    def review_count(self):
        return len(self.read("/chain/export")["tasks"])

    def try_to_decide(self, review, decision, *, args=None, **fields):
        """`args` is JSON text, so that a test spells its own numbers."""
        body = json.dumps({"decision": decision, "digest": review["digest"], **fields})
        if args is not None:
            body = f'{body[:-1]}, "args": {args}}}'
        return self.server.call(self.reviewer_key, "POST", f"/reviews/{review['id']}/decision", content=body)

    def decide(self, review, decision, **fields):
        return body_of(self.try_to_decide(review, decision, **fields))

    def decide_next(self, decision, **fields):
        return self.decide(self.next_review(), decision, **fields)


def body_of(response):
    assert response.is_success, response.text
    return response.json(parse_float=Decimal) if response.content else None
