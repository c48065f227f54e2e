"""Model-labelled incidents, loaded into the five providers' sandboxes."""

from pathlib import Path

import pytest

from offlocal.responses import encode_json
from tests.core.diagnosis.scoring import diagnose_incident, grade_reply, read_incidents

INCIDENTS = [
    incident
    for path in sorted((Path(__file__).parent / "cases").glob("*.jsonl"))
    for incident in read_incidents(path)
]
INCIDENTS_BY_ID = {incident["id"]: incident for incident in INCIDENTS}


@pytest.mark.parametrize("incident", INCIDENTS, ids=list(INCIDENTS_BY_ID))
def test_the_first_finding_is_right_and_its_next_call_works(server, incident):
    reply = diagnose_incident(server, incident)
    assert grade_reply(reply, incident["expected"]) == "correct", reply
    assert len(encode_json(reply)) <= 6000
    if incident["expected"] is None:
        assert reply["verdict"] == "healthy"
        return
    assert all(finding["fix"] and finding["evidence"] for finding in reply["findings"])
    next_call = reply["findings"][0]["next_call"]
    result = server.call(next_call["tool"], **next_call["arguments"])
    if "prerequisite" in next_call:
        assert "secret set" in next_call["prerequisite"]
        assert "secret set" in result["suggested_next_step"]
    else:
        assert result["status"] in ("ok", "approval_required"), result


@pytest.mark.parametrize(("incident_id", "provider"), [("routes_lost", "vercel"), ("logged_once", "railway")])
def test_a_bad_release_gives_the_last_good_one_the_commits_and_the_rollback(server, incident_id, provider):
    reply = diagnose_incident(server, INCIDENTS_BY_ID[incident_id])
    finding = reply["findings"][0]
    (deployments,) = [entry for entry in reply["deployments"] if entry["provider"] == provider]
    assert finding["began_with"]["deployment"] == deployments["latest"]["id"]
    assert deployments["last_good"]["commit"] == "0a1b2c3"
    assert reply["commits_since_last_good"] == ["5e6f7a8 Rework the checkout"]
    next_call = finding["next_call"]
    assert deployments["last_good"]["id"] in str(next_call)
    server.approved(next_call["tool"], **next_call["arguments"])
    assert server.changes


def test_symptoms_are_folded_under_their_cause(server):
    (finding,) = diagnose_incident(server, INCIDENTS_BY_ID["lock_chain"])["findings"]
    assert {line.partition(":")[0] for line in finding["symptoms"]} == {"railway", "vercel"}


def test_steady_errors_are_listed_but_are_no_finding(server):
    reply = diagnose_incident(server, INCIDENTS_BY_ID["steady_noise"])
    assert any("ECONNRESET" in line for line in reply["background_errors"])


@pytest.mark.parametrize(
    ("findings", "expected_grade"),
    [
        ([], "called_healthy"),
        ([{"provider": "a", "title": "other", "next_call": {"tool": "no_disk"}}], "wrong_fact"),
        ([{"provider": "b", "title": "No disk"}], "wrong_provider"),
        ([{"provider": "a", "kind": "no_disk"}], "correct"),
    ],
)
def test_the_grader_tells_wrong_replies_apart(findings, expected_grade):
    reply = {"status": "ok", "verdict": "healthy", "findings": findings}
    assert grade_reply(reply, {"providers": ["a"], "substrings": ["no disk"]}) == expected_grade
