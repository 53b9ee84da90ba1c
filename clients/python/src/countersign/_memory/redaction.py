"""Takes credentials out of what is sent to memory. What is sent for review never passes through here."""

import copy
import dataclasses
import json
import math
import os
import re
from collections.abc import Iterator, Mapping
from decimal import Decimal
from typing import Any
from urllib.parse import quote, quote_plus, unquote

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

REDACTED = "[REDACTED]"
SHORTEST_SECRET = 8
"""A shorter value, such as "true", would be found in innocent text."""

# "token" only counts at the end of a name, which spares max_tokens and token_count.
CREDENTIAL = (
    r"(?:pass(?:word|wd|phrase)|secret(?!ar)|credential|authorization|cookie"
    r"|(?:api|private|access|signing|encryption|admin|master)[-_ ]?key"
    r"|token(?![-_ ]?[a-z]))"
)
CREDENTIAL_NAME = re.compile(rf"{CREDENTIAL}|^(?:auth|pass|pwd|jwt|(?:access|refresh|api).?tokens)$", re.I)
CREDENTIAL_VARIABLE = re.compile(rf"{CREDENTIAL}|_(?:TOKEN_|(?:KEY|PASS|PWD|PAT|DSN)$)", re.I)
ASSIGNMENT = re.compile(
    rf"""({CREDENTIAL}[\w-]{{0,40}}["']?[ \t]{{0,8}}[:=][ \t]{{0,8}})"""
    r"""(?:"(?:[^"\\]|\\.)*"?|'(?:[^'\\]|\\.)*'?|(?:(?:Bearer|Basic|Token) )?[^\s&]+)""",
    re.I,
)
PRIVATE_KEY = re.compile(r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[^-]*")
COOKIES = re.compile(r"^((?:set-)?cookie: *).+", re.I | re.M)
URL_PASSWORD = re.compile(r"(://[^\s/:@]*:)([^\s/]+)(?=@)")


class Redactor:
    def __init__(self, api_key: str) -> None:
        secrets = {api_key, *(each for each in _environment_secrets() if len(each) >= SHORTEST_SECRET)}
        spellings = {spelling for secret in secrets for spelling in _spellings(secret)}
        # Longest first, or one secret that starts another would leave the other's tail.
        self._secrets = sorted(spellings, key=len, reverse=True)
        self._reads_json = True

    def hide_secrets(self, text: str) -> str:
        """Hides only the values known to be secret, so that a query or a note keeps its words."""
        for secret in self._secrets:
            text = text.replace(secret, REDACTED)
        # The server refuses half of a surrogate pair.
        return text.encode(errors="replace").decode()

    def redact(self, value: object) -> Any:
        """A copy of any value as JSON data, without anything that looks like a credential."""
        match value:
            case str():
                return self._redact_text(value)
            case None | int():
                return value
            case float() | Decimal():
                return value if math.isfinite(value) else str(value)
            case Mapping():
                return {
                    self.redact(str(key)): REDACTED if CREDENTIAL_NAME.search(str(key)) else self.redact(each)
                    for key, each in value.items()
                }
            case list() | tuple() | set() | frozenset():
                return [self.redact(each) for each in value]
            case bytes() | bytearray() | Iterator():
                # Bytes could hide a secret, and reading an iterator would take its items from the model.
                return f"<{type(value).__name__}>"
            case BaseModel():
                return self.redact(value.model_dump())
            case _ if dataclasses.is_dataclass(value):
                return self.redact(
                    {each.name: getattr(value, each.name) for each in dataclasses.fields(value)}
                )
            case _:
                return self.redact(to_jsonable_python(value, serialize_unknown=True))

    def _redact_text(self, text: str) -> str:
        if self._reads_json and (data := _json_in(text)) is not None:
            # One level only, since each would double the backslashes.
            within = copy.copy(self)
            within._reads_json = False
            redacted = within.redact(data)
            return self.hide_secrets(text) if redacted == data else json.dumps(redacted, ensure_ascii=False)
        text = PRIVATE_KEY.sub(REDACTED, self.hide_secrets(text))
        for pattern in (COOKIES, URL_PASSWORD, ASSIGNMENT):
            text = pattern.sub(rf"\1{REDACTED}", text)
        return text


def _json_in(text: str) -> object:
    try:
        return json.loads(text) if re.match(r"\s*[{[]", text) else None
    except (ValueError, RecursionError):
        return None


def _environment_secrets() -> Iterator[str]:
    for name, value in os.environ.items():
        if CREDENTIAL_VARIABLE.search(name):
            yield value.strip()
        for _, password in URL_PASSWORD.findall(value):
            yield from (password, unquote(password))


def _spellings(secret: str) -> set[str]:
    """As it is, and as it stands inside JSON text, a repr or a URL."""
    quoted = (json.dumps(secret), json.dumps(secret, ensure_ascii=False), repr(secret))
    raw = secret.encode(errors="replace")
    return {secret, quote(raw, safe=""), quote_plus(raw), *(each[1:-1] for each in quoted)}
