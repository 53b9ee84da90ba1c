"""HTTP that waits through outages and gives up on refusals."""

import functools
import logging
import random
import ssl
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime
from http import HTTPStatus
from typing import Any

import anyio
import httpx2

from ._errors import BadAnswerError, RefusedError
from ._settings import Endpoint

POLL_SECONDS = 30
FIRST_PAUSE_SECONDS = 0.25
LONGEST_PAUSE_SECONDS = 10
LONGEST_RETRY_AFTER_SECONDS = 3600
TRY_LATER = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS)

log = logging.getLogger("countersign")


def connect(endpoint: Endpoint, path: str = "/api/v1") -> httpx2.AsyncClient:
    """A client for one job, because one agent may run on several event loops."""
    timeout = httpx2.Timeout(POLL_SECONDS + 15, connect=10)
    return httpx2.AsyncClient(**client_options(endpoint, path), timeout=timeout)


def client_options(endpoint: Endpoint, path: str) -> dict[str, Any]:
    return {
        "base_url": endpoint.url.join(path),
        "headers": {"authorization": f"Bearer {endpoint.api_key}", "content-type": "application/json"},
        "verify": _tls_context(),
        # HTTP_PROXY would carry the key off this machine, in the clear.
        "trust_env": not endpoint.is_plain_loopback,
    }


async def send(http: httpx2.AsyncClient, method: str, path: str, **options: Any) -> bytes:
    """Tries until there is an answer, so it is only for calls that are safe to repeat."""
    pause = FIRST_PAUSE_SECONDS
    while True:
        try:
            response = await http.request(method, path, follow_redirects=False, **options)
        except httpx2.TransportError as error:
            trouble, asked_pause = repr(error), 0.0
        except httpx2.DecodingError as error:
            raise BadAnswerError(f"Countersign's answer cannot be decoded: {error}") from error
        else:
            if not may_pass(response.status_code):
                return content_of(response)
            trouble, asked_pause = f"HTTP {response.status_code}", retry_after(response)
        if pause == FIRST_PAUSE_SECONDS:
            log.warning("Countersign is unavailable at %s (%s). Still trying.", http.base_url, trouble)
        # Jitter keeps a fleet of agents from returning at the same moment.
        await anyio.sleep(asked_pause + pause * random.uniform(0.5, 1))
        pause = min(pause * 2, LONGEST_PAUSE_SECONDS)


def may_pass(status: int) -> bool:
    return status >= HTTPStatus.INTERNAL_SERVER_ERROR or status in TRY_LATER


def retry_after(response: httpx2.Response) -> float:
    value, seconds = response.headers.get("retry-after", ""), 0.0
    with suppress(ValueError, OverflowError):
        seconds = (
            float(value) if value.isdecimal() else parsedate_to_datetime(value).timestamp() - time.time()
        )
    return min(max(0, seconds), LONGEST_RETRY_AFTER_SECONDS)


def content_of(response: httpx2.Response) -> bytes:
    status = response.status_code
    if status in (HTTPStatus.OK, HTTPStatus.CREATED):
        return response.content
    if response.is_client_error:
        raise _refusal(response)
    redirect = f", a redirect to {response.headers['location']}" if response.has_redirect_location else ""
    raise BadAnswerError(f"{response.url} answered HTTP {status}{redirect}. Check COUNTERSIGN_URL.")


def _refusal(response: httpx2.Response) -> RefusedError:
    with suppress(ValueError, KeyError, TypeError):
        problem = response.json()
        return RefusedError(response.status_code, problem["code"], problem["detail"])
    return RefusedError(response.status_code, "unknown", response.text[:200] or response.reason_phrase)


@functools.cache
def _tls_context() -> ssl.SSLContext:
    """Loading certificates blocks the event loop for tens of milliseconds, so it is done once."""
    return httpx2.create_ssl_context()
