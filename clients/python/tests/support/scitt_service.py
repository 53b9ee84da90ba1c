"""A transparency service on loopback, whose COSE is all scitt-cose's."""

import hashlib
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

from cryptography.hazmat.primitives.asymmetric import ec, ed25519
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat, PublicFormat
from scitt_cose import build_receipt, parse_signed_statement

TOKEN = "a-token-for-the-service"
NEW_KEY = {
    "EdDSA": ed25519.Ed25519PrivateKey.generate,
    "ES256": lambda: ec.generate_private_key(ec.SECP256R1()),
    "ES384": lambda: ec.generate_private_key(ec.SECP384R1()),
}
KEYS = {algorithm: new_key() for algorithm, new_key in NEW_KEY.items()}


def public_pem(algorithm):
    return KEYS[algorithm].public_key().public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo).decode()


class ScittService(HTTPServer):
    """Registers only what one of `issuer_keys` signed, and answers that with `status`."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.algorithm, self.status = "EdDSA", 201
        self.issuer_keys = []
        self.statements = []
        self.entries = [hashlib.sha256(bytes([other])).hexdigest() for other in range(5)]

    def register(self, statement):
        parsed = (parse_signed_statement(statement, public_key_pem=key) for key in self.issuer_keys)
        verified = next((each for each in parsed if each["signature_verified"]), None)
        if verified:
            self.statements.append(verified)
            self.entries.append(hashlib.sha256(statement).hexdigest())
        return verified is not None

    def receipt(self, index):
        key = KEYS[self.algorithm].private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
        return build_receipt(
            leaf_entry_hex=self.entries[index],
            leaf_index=index,
            tree_entries_hex=self.entries,
            alg=self.algorithm,
            log_private_key_pem=key,
            iss=self.url,
            kid=self.algorithm.encode(),
            iat=int(time.time()),
        )


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        service = self.server
        statement = self.rfile.read(int(self.headers["content-length"]))
        request = (self.path, self.headers["content-type"], self.headers["authorization"])
        if request != ("/entries", "application/cose", f"Bearer {TOKEN}") or not service.register(statement):
            return self.send_error(400)
        index = len(service.entries) - 1
        self._answer(service.status, index, service.receipt(index) if service.status == 201 else b"")

    def do_GET(self):
        index = int(self.path.removeprefix("/entries/"))
        self._answer(200, index, self.server.receipt(index))

    def _answer(self, status, index, body):
        self.send_response(status)
        self.send_header("content-type", "application/cose")
        self.send_header("location", f"{self.server.url}/entries/{index}")
        self.end_headers()
        self.wfile.write(body)
