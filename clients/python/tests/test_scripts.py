"""The example and the manual's scripts, each as a process of its own."""

import re
import signal

import pytest

from support.server import PATIENCE_SECONDS, ROOT

EXAMPLE = ROOT / "clients/python/examples/transfer.py"
MANUAL = [ROOT / "README.md", ROOT / "docs/python-client.md", ROOT / "docs/python-memory.md"]
EDIT = {"args": '{"amount": 50, "to": "acct-7"}', "rationale": "Above the limit"}


@pytest.fixture
def manual(tmp_path):
    """Saves each of the manual's Python blocks under the name on its first line."""
    text = "".join(page.read_text() for page in MANUAL)
    for name, code in re.findall(r"```python\n# (\S+)\n(.*?)```", text, re.DOTALL):
        (tmp_path / name).write_text(code)


def finish(process, status=0):
    output, errors = process.communicate(timeout=PATIENCE_SECONDS)
    assert process.returncode == status, errors
    return output, errors


def executions(output):
    return re.findall(r"transfer ran: (.*)", output)


@pytest.mark.parametrize(
    ("decision", "fields", "ran", "told"),
    [
        ("approve", {}, ["amount=100 to=acct-7"], "Sent 100 to acct-7."),
        ("edit", EDIT, ["amount=50 to=acct-7"], "Above the limit"),
        ("deny", {"rationale": "Unknown payee"}, [], "Unknown payee"),
    ],
)
def test_the_example(workspace, launch, decision, fields, ran, told):
    process = launch(EXAMPLE)
    assert workspace.next_review()["url"] in process.stderr.readline()
    workspace.decide_next(decision, **fields)
    output, _ = finish(process)
    assert executions(output) == ran
    assert told in output.partition("model was told: ")[2]


def test_the_example_of_recall(workspace, launch):
    process = launch(EXAMPLE.with_name("recall.py"))
    workspace.decide_next("edit", **EDIT)
    output, _ = finish(process)
    assert executions(output) == ["amount=50 to=acct-7"]
    assert output.partition("second run: ")[2].count("Above the limit") == 1


@pytest.mark.usefixtures("manual")
def test_the_manuals_agent_with_memory(workspace, launch):
    process = launch("remembering.py")
    workspace.decide_next("edit", **EDIT)
    output, errors = finish(process)
    assert executions(output) == ["amount=50 to=acct-7"]
    assert "Carrying on" not in errors


def test_ctrl_c_takes_the_call_out_of_the_queue(workspace, launch):
    process = launch(EXAMPLE)
    review = workspace.next_review()
    assert review["url"] in process.stderr.readline()
    process.send_signal(signal.SIGINT)
    finish(process, -signal.SIGINT)
    assert workspace.status_of(review) == "cancelled"


@pytest.mark.usefixtures("manual")
def test_the_readme_agent(workspace, launch):
    process = launch("agent.py")
    workspace.decide_next("edit", **EDIT)
    assert executions(finish(process)[0]) == ["amount=50 to=acct-7"]


@pytest.mark.usefixtures("manual")
def test_a_waiting_agent_outlasts_a_killed_server(workspace, launch):
    process = launch("waiting.py")
    review = workspace.next_review()
    workspace.server.kill()
    workspace.server.start()
    workspace.decide(review, "edit", **EDIT)
    output, errors = finish(process)
    assert executions(output) == ["amount=50 to=acct-7"]
    assert "unavailable" in errors
    assert workspace.review_count() == 1


@pytest.mark.usefixtures("manual")
def test_server_and_agent_both_killed_leave_one_review_whose_decision_arrives(workspace, launch):
    first = launch("restarting.py")
    review = workspace.next_review()
    first.kill()
    workspace.server.kill()

    second = launch("restarting.py")
    assert "unavailable" in second.stderr.readline()
    workspace.server.start()
    assert review["url"] in second.stderr.readline()
    workspace.decide(review, "edit", **EDIT)
    assert executions(finish(first, -signal.SIGKILL)[0]) == []
    assert executions(finish(second)[0]) == ["amount=50 to=acct-7"]
    assert workspace.review_count() == 1


@pytest.mark.usefixtures("manual")
def test_an_agent_that_exits_while_it_waits(workspace, launch):
    assert executions(finish(launch("pausing.py"))[0]) == []
    assert "Still waiting." in finish(launch("pausing.py"), 1)[1]
    workspace.decide_next("edit", **EDIT)
    assert executions(finish(launch("pausing.py"))[0]) == ["amount=50 to=acct-7"]
    assert workspace.review_count() == 1
