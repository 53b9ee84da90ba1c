"""Countersign's /chap, in the shape that CHAP's own adapters expect of a coordinator."""

import json
from dataclasses import dataclass
from typing import Any

import httpx2

from . import _exact_json
from ._errors import BadAnswerError, CountersignError
from ._http import client_options, content_of
from ._settings import read_endpoint

TIMEOUT_SECONDS = 60


@dataclass(frozen=True)
class Workspace:
    members: frozenset[str]


class RemoteCoordinator:
    """Stands in for `chap_coordinator.Coordinator`. With a relay key it records others' decisions."""

    def __init__(
        self, url: str | None = None, api_key: str | None = None, *, allow_insecure_http: bool | None = None
    ) -> None:
        endpoint = read_endpoint(url, api_key, allow_insecure_http)
        self._http = httpx2.Client(**client_options(endpoint, "/"), timeout=TIMEOUT_SECONDS)
        self.workspaces: dict[str, Workspace] = {}
        """Where adapters look when they are refused a workspace, to learn that it exists already."""

    def dispatch(self, envelope: dict[str, Any]) -> dict[str, Any]:
        """Sends one envelope, once: a repeat could record it twice."""
        response = self._send(envelope)
        method, params = envelope.get("method"), envelope.get("params") or {}
        if method == "workspace.create":
            self._describe(params.get("workspace"))
        elif method == "audit.read" and "result" in response:
            self._read_on(envelope, response["result"])
        return response

    def close(self) -> None:
        self._http.close()

    def _describe(self, workspace: object) -> None:
        asked = {"jsonrpc": "2.0", "id": "describe", "method": "workspace.describe"}
        if found := self._send(asked | {"params": {"workspace": workspace}}).get("result"):
            self.workspaces[found["id"]] = Workspace(frozenset(each["uri"] for each in found["members"]))

    def _read_on(self, envelope: dict[str, Any], result: dict[str, Any]) -> None:
        """The server gives a long log in pages, and adapters expect all of it."""
        params = envelope["params"]
        while result.pop("more", False):
            rest = (params.get("range") or {}) | {"from_seq": result["next_seq"]}
            page = self._send(envelope | {"params": params | {"range": rest}})
            if "error" in page:
                raise CountersignError(f"The log could not be read to its end: {page['error']['message']}")
            result.update(page["result"], entries=result["entries"] + page["result"]["entries"])

    def _send(self, envelope: dict[str, Any]) -> dict[str, Any]:
        try:
            answer = self._http.post("/chap?numbers=exact", content=_exact_json.dumps(envelope))
            response = json.loads(content_of(answer))
        except httpx2.HTTPError as error:
            raise CountersignError(
                f"Countersign did not answer, and may not have recorded this: {error!r}"
            ) from error
        except ValueError as error:
            raise BadAnswerError("Countersign's answer is not JSON.") from error
        if not isinstance(response, dict) or not response.keys() & {"result", "error"}:
            raise BadAnswerError("Countersign's answer is not a JSON-RPC response.")
        return response
