"""Memory's paths, and sound answers for a mock to give on them."""

import json

from support.mock import Reply

SEARCH = "/api/memory/v1/memory/search"
REMEMBER = "/api/memory/v1/memory/remember"
PREPARE = "/api/memory/v1/context/prepare"
CAPTURE = "/api/memory/v1/sources/content"
FLUSH = "/api/memory/v1/memory/flush"

PACKET = "Sam capped a transfer at 50."
EMPTY = Reply({"status": "empty", "content": None})


def packet(content=PACKET):
    return Reply({"status": "ready", "content": content})


def cursor_at(cursor):
    return Reply({"current_cursor": cursor})


def sound_routes():
    return {
        SEARCH: [Reply({"mode": "text", "hits": []})],
        REMEMBER: [Reply({"changed": True, "records": []})],
        PREPARE: [packet()],
        CAPTURE: [lambda turn: Reply({"position": turn}, 202)],
        FLUSH: [cursor_at(1000)],
    }


def events_in(mock):
    return [json.loads(body["content"]) for body in mock.bodies(CAPTURE)]


def text_of(messages):
    """All that a model was told."""
    requests = [message for message in messages if message.kind == "request"]
    return "\n".join(str(part.content) for request in requests for part in request.parts)
