"""Checks settings when they are given, so that a mistake does not wait for the first tool call."""

import ipaddress
import math
import os
import re
from dataclasses import dataclass, field
from typing import Any

import httpx2

from ._errors import SettingsError

SWITCH_WORDS = dict.fromkeys(("1", "true", "yes", "on"), True) | dict.fromkeys(
    ("0", "false", "no", "off"), False
)


@dataclass(frozen=True)
class Endpoint:
    """Where the server is, and the key to show it."""

    url: httpx2.URL
    api_key: str = field(repr=False)

    @property
    def is_plain_loopback(self) -> bool:
        return self.url.scheme == "http" and _is_loopback(self.url.host)


def read_endpoint(url: str | None, api_key: str | None, allow_insecure_http: bool | None) -> Endpoint:
    endpoint = Endpoint(_read_url(url), _read_api_key(api_key))
    insecure = read_switch(allow_insecure_http, "allow_insecure_http", default=False)
    if not (endpoint.url.scheme == "https" or endpoint.is_plain_loopback or insecure):
        raise SettingsError(
            "COUNTERSIGN_URL is plain http to another machine, where anyone in between can read the key and "
            "forge an approval. Use https, or set COUNTERSIGN_ALLOW_INSECURE_HTTP=1 on a network you trust."
        )
    return endpoint


def read_switch(given: object, argument: str, *, default: bool) -> bool:
    name, value = _find(given, argument, default)
    if given is None and isinstance(value, str):
        value = SWITCH_WORDS.get(value.lower(), value)
    check_switch(name, value)
    return bool(value)


def read_count(given: object, argument: str, *, default: int, least: int, most: int) -> int:
    name, value = _find(given, argument, default)
    if given is None and isinstance(value, str) and re.fullmatch(r"\d{1,9}", value):
        value = int(value)
    if not (type(value) is int and least <= value <= most):
        raise SettingsError(f"{name} must be a whole number from {least} to {most}, not {value!r}.")
    return value


def read_seconds(given: object, argument: str, *, default: float, variable: str) -> float:
    name, value = _find(given, argument, default, variable)
    if given is None and isinstance(value, str) and re.fullmatch(r"\d*\.?\d+", value):
        value = float(value)
    check_seconds(name, value)
    return float(value)


def check_options(*, expires_in: object, timeout: object, **switches: object) -> None:
    if expires_in is not None and not (type(expires_in) is int and expires_in > 0):
        raise SettingsError(f"expires_in must be a whole number of seconds above 0, not {expires_in!r}.")
    if timeout is not None:
        check_seconds("timeout", timeout)
    for name, value in switches.items():
        check_switch(name, value)


def check_seconds(name: str, value: object) -> None:
    if isinstance(value, bool) or not (isinstance(value, int | float) and 0 < value < math.inf):
        raise SettingsError(f"{name} must be a number of seconds above 0, not {value!r}.")


def check_switch(name: str, value: object) -> None:
    if not isinstance(value, bool):
        raise SettingsError(f"{name} must be True or False, not {value!r}.")


def _find(given: object, argument: str, default: object, variable: str = "") -> tuple[str, Any]:
    """A setting's value, and the name under which to complain of it."""
    if given is not None:
        return argument, given
    variable = variable or f"COUNTERSIGN_{argument.upper()}"
    return variable, os.environ.get(variable, "").strip() or default


def _read_url(given: str | None) -> httpx2.URL:
    text = _required(given, "url")
    if not _is_origin(text):
        # Not quoted: it may hold a password, or be the key in the wrong place.
        raise SettingsError("COUNTERSIGN_URL must be an http or https address with nothing after the port.")
    return httpx2.URL(text)


def _read_api_key(given: str | None) -> str:
    key = _required(given, "api_key")
    if not re.fullmatch(r"[!-~]+", key):
        raise SettingsError("COUNTERSIGN_API_KEY must be the bare key: ASCII without spaces.")
    return key


def _required(given: str | None, argument: str) -> str:
    _, value = _find(given, argument, "")
    if not (isinstance(value, str) and value.strip()):
        raise SettingsError(f"Set COUNTERSIGN_{argument.upper()}, or pass {argument} as text.")
    return value.strip()


def _is_origin(text: str) -> bool:
    try:
        url = httpx2.URL(text)
    except httpx2.InvalidURL:
        return False
    reachable = url.scheme in ("http", "https") and url.host and (url.port is None or 0 < url.port < 65536)
    return bool(reachable) and url.raw_path == b"/" and not (url.userinfo or url.fragment)


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
