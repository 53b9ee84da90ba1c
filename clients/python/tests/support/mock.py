"""A server that says whatever a test wants."""

import json
import time
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

MOCK_KEY = "cs_the-mock-agents-own"
HANG_UP = object()
STALL = object()


@dataclass
class Reply:
    body: dict | str = ""
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class Heard:
    path: str
    headers: Message
    body: bytes
    at: float


class MockServer(ThreadingHTTPServer):
    """Gives `replies` in turn, and then the last one for ever. A path in `routes` has replies of its own."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.replies = []
        self.routes = {}
        self.heard = []

    def bodies(self, path):
        return [json.loads(heard.body) for heard in self.heard if heard.path == path]

    def reply_to(self, path):
        """A reply that is a function is given the number of its turn, from 1."""
        if path in self.routes:
            replies, turn = self.routes[path], sum(heard.path == path for heard in self.heard)
        else:
            replies, turn = self.replies, sum(heard.path not in self.routes for heard in self.heard)
        reply = replies[min(turn, len(replies)) - 1]
        return reply(turn) if callable(reply) else reply


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        self.server.heard.append(Heard(self.path, self.headers, body, time.monotonic()))
        reply = self.server.reply_to(self.path)
        if reply is STALL:
            self.rfile.read()  # Until the client gives up.
        if reply is HANG_UP or reply is STALL:
            return
        self.send_response(reply.status)
        for name, value in reply.headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write((reply.body if isinstance(reply.body, str) else json.dumps(reply.body)).encode())

    do_GET = do_POST
