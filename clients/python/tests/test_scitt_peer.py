"""The built server anchors to a service whose statement checks and receipts are scitt-cose's."""

import hashlib
import json
import subprocess
from base64 import b64decode
from threading import Thread

import pytest
from scitt_cose import verify_receipt

from support.scitt_service import KEYS, TOKEN, ScittService, public_pem
from support.server import PATIENCE_SECONDS, ROOT, Server, Workspace, eventually


@pytest.fixture(scope="module")
def service():
    with ScittService() as service:
        Thread(target=service.serve_forever, args=[0.01], daemon=True).start()
        yield service
        service.shutdown()


@pytest.fixture(scope="module")
def server(service, tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("anchored"))
    try:
        server.start(
            COUNTERSIGN_SCITT_URL=service.url,
            COUNTERSIGN_SCITT_KEY="".join(map(public_pem, KEYS)),
            COUNTERSIGN_SCITT_TOKEN=TOKEN,
            COUNTERSIGN_SCITT_INTERVAL="1",
        )
        yield server
    finally:
        server.stop()


def verify(export, service_key, directory):
    (directory / "key.pem").write_text(service_key)
    command = ["node", "dist/countersign.js", "verify", "-", "--json", "--scitt-key", directory / "key.pem"]
    done = subprocess.run(command, cwd=ROOT, input=export, capture_output=True, timeout=PATIENCE_SECONDS)
    return done.returncode, json.loads(done.stdout).get("code")


@pytest.mark.parametrize(("algorithm", "status"), [("EdDSA", 201), ("ES256", 202), ("ES384", 303)])
def test_each_side_accepts_what_the_other_signs(server, service, tmp_path, algorithm, status):
    service.algorithm, service.status = algorithm, status
    workspace = Workspace(server)
    service.issuer_keys.append(workspace.read("/chain/anchors")["statement_key"])
    eventually(lambda: workspace.read("/chain/anchors")["status"]["behind"] == 0)

    export = server.call(workspace.reviewer_key, "GET", "/chain/export")
    origin = f"countersign/{workspace.id}"
    assert service.statements[-1]["payload"].decode() == export.json()["checkpoint"]
    assert service.statements[-1]["claims"] == {1: origin, 2: origin}

    anchor = export.json()["anchors"][-1]
    entry = hashlib.sha256(b64decode(anchor["statement"])).hexdigest()
    key = public_pem(algorithm)
    assert verify_receipt(b64decode(anchor["receipt"]), leaf_entry_hex=entry, log_public_key_pem=key).ok
    assert verify(export.content, key, tmp_path) == (0, None)
    others = "".join(public_pem(other) for other in KEYS if other != algorithm)
    assert verify(export.content, others, tmp_path) == (1, "anchor_invalid")


def test_a_service_that_does_not_know_the_key_refuses_and_the_server_says_so(server):
    workspace = Workspace(server)
    error = eventually(lambda: workspace.read("/chain/anchors")["status"]["error"])
    assert error["message"] == "The service answered 400."
    assert workspace.read("/chain/anchors")["anchors"] == []
