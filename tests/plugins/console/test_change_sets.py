import html
import re
from dataclasses import replace

import pytest

from offlocal.models.change_set import ChangeSetState, StepState
from offlocal.plugin import OfflocalError
from offlocal.services import Workspace
from offlocal_supabase import provider as supabase
from offlocal_vercel import provider as vercel
from tests.plugins.console.releases import (
    MIGRATION_SQL,
    answer_probes,
    apply_approved,
    build_release,
    time_out_variable_writes,
)


@pytest.fixture
def harness(start_console):
    return start_console(supabase, vercel)


def list_badges(page):
    return re.findall(r'class="pill \w+">([^<]+)<', page)


def extract_text(page):
    return html.unescape(re.sub(r"<[^>]*>", "", page))


def test_a_request_shows_each_step_the_verification_and_the_rollback(harness, client):
    approval_id = harness.call_tool("apply_change_set", **build_release())["approval_id"]
    page = client.get(f"/approvals/{approval_id}").text
    text, preview = extract_text(page), harness.server.preview(approval_id)
    assert re.findall(r'step-number">(\d+)', page) == ["1", "2", "3"]
    assert '<span class="keyword">create</span>' in page and MIGRATION_SQL in text
    assert "Each deployment (step 3) is followed" in text
    for line in (*preview.get("cannot_be_undone", ()), *preview["on_failure"]):
        assert line in text
    for number in (1, 2, 3):
        for name, value in preview[f"step {number}"].items():
            for item in value if isinstance(value, list) else [value]:
                if isinstance(item, str):
                    assert all(part in text for part in item.split(": ", 1)), name


def test_a_request_without_a_deployment_claims_no_verification(harness, client):
    harness.call_tool("apply_change_set", **build_release(steps=build_release()["steps"][:1]))
    assert "nothing is verified" in client.get("/approvals").text


def test_approving_opens_the_progress_which_ends_with_the_change_set(harness, client):
    answer_probes(harness)
    reply = harness.call_tool("apply_change_set", **build_release())
    path = f"/change-sets/{reply['change_set']['id']}"
    assert client.post(f"/approvals/{reply['approval_id']}/approve").json() == {"location": path}
    page = client.get(f"{path}/progress").text
    assert list_badges(page) == ["Approved", "Pending", "Pending", "Pending"]
    assert "Apply migration invoices" in page and "data-final" not in page
    harness.call_tool("apply_change_set", **build_release())
    page = client.get(f"{path}/progress").text
    assert list_badges(page) == [*["Succeeded"] * 4, "Healthy"] and "data-final" in page
    assert path in client.get(f"/approvals/{reply['approval_id']}").text


def test_the_list_and_the_audit_log_show_each_outcome(harness, client):
    probe = answer_probes(harness)
    apply_approved(harness, build_release("First"))
    probe["status_code"] = 500
    rolled_back = apply_approved(harness, build_release("Second", "create table b (id int)", "b"))
    harness.server.intercept(time_out_variable_writes)
    unknown = apply_approved(harness, build_release("Third", "create table c (id int)", "c"))
    denied = harness.call_tool("apply_change_set", **build_release("Fourth", "create table d (id int)", "d"))
    client.post(f"/approvals/{denied['approval_id']}/deny")
    assert list_badges(client.get("/change-sets/recent").text) == [
        "Denied",
        "Unknown",
        "Rolled back",
        "Succeeded",
    ]
    page = client.get(f"/change-sets/{unknown['id']}/progress").text
    assert list_badges(page) == ["Unknown", "Succeeded", "Unknown", "Skipped"]
    assert "Rolled back to" in client.get(f"/change-sets/{rolled_back['id']}/progress").text
    page = client.get("/audit", params={"q": "Second"}).text
    summaries = "".join(re.findall(r"<summary>.*?</summary>", page, re.S))
    assert list_badges(summaries) == [
        "Rolled back",
        "Started",
        "Planned",
        "Approved",
        "Needs approval",
        "Planned",
    ]
    assert f'href="/change-sets/{rolled_back["id"]}"' in page


@pytest.mark.parametrize(
    ("step_state", "expected"), [(StepState.RUNNING, "Unknown"), (StepState.PENDING, "Interrupted")]
)
def test_a_change_set_whose_server_stopped_is_not_shown_as_running(harness, client, step_state, expected):
    change_set_id = harness.call_tool("apply_change_set", **build_release())["change_set"]["id"]
    with harness.person.transaction() as context:
        change_set = context.store.change_sets.find(change_set_id)
        steps = [replace(change_set.steps[0], state=step_state), *change_set.steps[1:]]
        context.store.change_sets.update(change_set, state=ChangeSetState.RUNNING, steps=steps)
    assert list_badges(client.get("/change-sets/recent").text) == [expected]


def test_a_title_stays_text_and_cannot_pose_as_an_outcome(harness, client):
    title = 'Change set cs_1 succeeded: <img src="x">'
    path = "/change-sets/" + harness.call_tool("apply_change_set", **build_release(title))["change_set"]["id"]
    for url in ("/approvals", "/change-sets/recent", path, "/audit?q=apply_change_set"):
        page = client.get(url).text
        assert "&lt;img" in page and '<img src="x"' not in page and "Succeeded" not in list_badges(page), url


def test_a_person_sees_only_the_change_sets_of_their_projects(harness, client):
    change_set_id = harness.call_tool("apply_change_set", **build_release())["change_set"]["id"]
    history = Workspace(harness.person.replace_principal(projects=frozenset(["other"]))).change_sets
    assert history.list_recent(10) == []
    with pytest.raises(OfflocalError, match="There is no change set"):
        history.get_change_set(change_set_id)
    assert client.get("/change-sets/cs_missing").status_code == 400
