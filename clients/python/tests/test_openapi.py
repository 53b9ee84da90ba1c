"""Schemathesis, with each kind of key, against the document that the server publishes."""

import subprocess
import sys

import pytest

from support.server import body_of

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
# A made-up webhook would have the server call a made-up host.
EXCLUDED = "POST /workspaces/{workspace}/webhooks"


@pytest.mark.parametrize(
    ("holder", "paths"),
    [
        ("agent", "^/(requests|reviews|pending)"),
        ("reviewer", "^/(?!workspaces)"),
        ("operator", "^/workspaces"),
    ],
)
def test_no_answer_is_a_500_or_outside_the_document(server, workspace, tmp_path, holder, paths):
    calls = [{"tool_name": "transfer", "tool_call_id": name, "args": {"amount": 1.5}} for name in "ab"]
    request = body_of(server.call(workspace.agent_key, "POST", "/requests", json={"approvals": calls}))
    approved = workspace.decide(request["reviews"][0], "approve")
    workspace.decide(request["reviews"][1], "deny", rationale="No")
    # With ids that exist, it gets past the 404s.
    (tmp_path / "schemathesis.toml").write_text(
        f'[parameters]\nworkspace = "{workspace.id}"\n'
        f'[[operations]]\ninclude-path-regex = "^/requests/"\nparameters = {{ id = "{request["id"]}" }}\n'
        f'[[operations]]\ninclude-path-regex = "^/reviews/"\nparameters = {{ id = "{approved["id"]}" }}\n'
    )
    key = server.operator_key if holder == "operator" else getattr(workspace, f"{holder}_key")
    options = {
        "--header": f"Authorization: Bearer {key}",
        "--checks": CHECKS,
        "--include-path-regex": paths,
        "--exclude-name": EXCLUDED,
        "--phases": "coverage,fuzzing",
        "--max-examples": "15",
        "--seed": "1",
        "--suppress-health-check": "all",
    }
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/api/v1/openapi.json"]
    command += [part for option in options.items() for part in option]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr
    assert " passed" in done.stdout
