"""A server that says whatever a test wants."""

import json
import time
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

HANG_UP = object()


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
    """Gives `replies` in turn, and then the last one for ever."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.replies = []
        self.heard = []


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        heard, replies = self.server.heard, self.server.replies
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        heard.append(Heard(self.path, self.headers, body, time.monotonic()))
        reply = replies[min(len(heard), len(replies)) - 1]
        if reply is HANG_UP:
            return
        self.send_response(reply.status)
        for name, value in reply.headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write((reply.body if isinstance(reply.body, str) else json.dumps(reply.body)).encode())

    do_GET = do_POST
