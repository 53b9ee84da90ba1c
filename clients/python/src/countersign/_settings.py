"""Checks settings when they are given, so that a mistake does not wait for the first tool call."""

import math
import os
import re

import httpx2

from ._errors import SettingsError


def read_url(given: str | None) -> str:
    text = _required(given, "url", "COUNTERSIGN_URL")
    if not _is_origin(text):
        # Not quoted: it may hold a password, or be the key in the wrong place.
        raise SettingsError("COUNTERSIGN_URL must be an http or https address with nothing after the port.")
    return text


def read_api_key(given: str | None) -> str:
    key = _required(given, "api_key", "COUNTERSIGN_API_KEY")
    if not re.fullmatch(r"[!-~]+", key):
        raise SettingsError("COUNTERSIGN_API_KEY must be ASCII without spaces.")
    return key


def check_options(*, scope: object, expires_in: object, timeout: object, **switches: object) -> None:
    if scope is not None and not (isinstance(scope, str) and scope.strip()):
        raise SettingsError(f"scope must be some text, not {scope!r}.")
    if expires_in is not None and not (type(expires_in) is int and expires_in > 0):
        raise SettingsError(f"expires_in must be a whole number of seconds above 0, not {expires_in!r}.")
    if timeout is not None and not (isinstance(timeout, int | float) and 0 < timeout < math.inf):
        raise SettingsError(f"timeout must be a number of seconds above 0, not {timeout!r}.")
    for name, value in switches.items():
        if not isinstance(value, bool):
            raise SettingsError(f"{name} must be True or False, not {value!r}.")


def _required(given: str | None, argument: str, variable: str) -> str:
    value = (os.environ.get(variable, "") if given is None else given).strip()
    if not value:
        raise SettingsError(f"Set {variable}, or pass Countersign({argument}=...).")
    return value


def _is_origin(text: str) -> bool:
    try:
        url = httpx2.URL(text)
    except httpx2.InvalidURL:
        return False
    reachable = url.scheme in ("http", "https") and url.host and (url.port is None or 0 < url.port < 65536)
    return bool(reachable) and url.raw_path == b"/" and not (url.userinfo or url.fragment)
