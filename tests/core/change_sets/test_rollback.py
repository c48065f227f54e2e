"""Deployments in a change set, on the providers' sandboxes."""

import httpx
import pytest

from offlocal.plugin.sandbox import GOOD_COMMIT, NEW_COMMIT
from offlocal_railway.sandbox.state import API, PRODUCTION
from tests.core.change_sets.helpers import (
    TOOL,
    build_change_set,
    build_deploy_step,
    build_step,
    list_step_states,
    serve_sites,
)

RAILWAY, VERCEL = build_deploy_step("railway"), build_deploy_step("vercel")


@pytest.fixture
def server(stack_server):
    return stack_server


def get_serving_commits(server):
    deployments = server.call("verify_deployment", environment="production")["deployments"]
    return {deployment["provider"]: deployment["commit"] for deployment in deployments}


def break_site(server, host="crm.example.com"):
    serve_sites(server, lambda request: 500 if request.url.host == host else 200)


def test_a_broken_release_rolls_every_deployment_back_under_one_approval(server):
    break_site(server)
    change_set = build_change_set(RAILWAY, VERCEL, on_failure="rollback")
    approval_id = server.call(TOOL, **change_set)["approval_id"]
    assert server.preview(approval_id)["on_failure"][1:3] == [
        "railway is rolled back to what was serving before step 1, with that deployment's variables.",
        "vercel is rolled back to what was serving before step 2.",
    ]
    server.approve(approval_id)
    reply = server.call(TOOL, **change_set)
    assert (reply["status"], reply["change_set"]["state"]) == ("error", "rolled_back")
    assert "answers HTTP 500. railway was rolled back. vercel was rolled back." in reply["error"]
    assert get_serving_commits(server) == {"railway": GOOD_COMMIT, "vercel": GOOD_COMMIT}


def test_stop_is_the_default_and_rolls_nothing_back(server):
    break_site(server)
    reply = server.approved(TOOL, **build_change_set(VERCEL, RAILWAY))
    assert (reply["change_set"]["state"], list_step_states(reply)) == ("failed", ["failed", "skipped"])
    assert get_serving_commits(server) == {"railway": GOOD_COMMIT, "vercel": NEW_COMMIT}


def test_a_failed_build_is_not_rolled_back_and_gives_its_cause(server):
    server.parts["vercel"].state.required_variable = "MISSING_URL"
    reply = server.approved(TOOL, **build_change_set(RAILWAY, VERCEL, on_failure="rollback"))
    assert list_step_states(reply) == ["rolled_back", "failed"]
    assert "ERROR. Error: Missing required environment variable MISSING_URL" in reply["error"]


def test_an_inconclusive_verification_warns_and_rolls_nothing_back(server):
    serve_sites(server, lambda _: 401)
    reply = server.approved(TOOL, **build_change_set(VERCEL, on_failure="rollback"))
    assert (reply["change_set"]["state"], "could not be verified" in reply["warning"]) == ("succeeded", True)


def test_a_rollback_that_returns_no_id_is_recognized_by_its_commit(server, monkeypatch):
    monkeypatch.setattr("offlocal_railway.deploy._LOOKUP_DELAYS_SECONDS", ())
    break_site(server, "api.example.com")
    reply = server.approved(TOOL, **build_change_set(RAILWAY, on_failure="rollback"))
    assert (reply["change_set"]["state"], get_serving_commits(server)["railway"]) == (
        "rolled_back",
        GOOD_COMMIT,
    )


def test_a_deployment_that_somebody_else_made_meanwhile_is_not_replaced(server):
    hotfix_commit = "ab" * 20

    def deploy_hotfix(request):
        if request.url.host == "crm.example.com":
            server.parts["railway"].state.deploy(PRODUCTION, API, hotfix_commit)
            return httpx.Response(500)
        return None

    server.intercept(deploy_hotfix)
    reply = server.approved(TOOL, **build_change_set(RAILWAY, VERCEL, on_failure="rollback"))
    assert (reply["change_set"]["state"], list_step_states(reply)) == ("failed", ["succeeded", "rolled_back"])
    assert "which this change set did not deploy" in reply["error"]
    assert get_serving_commits(server)["railway"] == hotfix_commit


def test_a_blocked_rollback_is_announced_and_never_sent(server):
    server.rule("block", tool="rollback_vercel_deployment")
    break_site(server)
    change_set = build_change_set(VERCEL, on_failure="rollback")
    preview = server.call(TOOL, **change_set, dry_run=True)["data"]["preview"]
    assert preview["on_failure"][1].startswith("vercel cannot be rolled back.")
    reply = server.approved(TOOL, **change_set)
    assert (reply["change_set"]["state"], len(server.changes)) == ("failed", 1)
    assert "vercel was not rolled back" in reply["error"]


def test_a_block_written_to_the_config_file_meanwhile_stops_the_rollback(server):
    def write_block(request):
        if request.url.host == "crm.example.com":
            rule = "{effect: block, match: {tool: rollback_vercel_deployment}}"
            (server.app.settings.home / "config.yaml").write_text(f"policy: {{rules: [{rule}]}}", "utf-8")
            return httpx.Response(500)
        return None

    server.intercept(write_block)
    reply = server.approved(TOOL, **build_change_set(VERCEL, on_failure="rollback"))
    assert ("vercel was not rolled back" in reply["error"], len(server.changes)) == (True, 1)


def test_a_staged_deployment_fails_and_says_how_to_promote_it(server):
    server.parts["vercel"].state.project["autoAssignCustomDomains"] = False
    reply = server.approved(TOOL, **build_change_set(VERCEL))
    assert (list_step_states(reply), "promote_vercel_deployment" in reply["error"]) == (["failed"], True)


def test_a_bare_branch_is_pinned_in_the_request(server):
    change_set = build_change_set(build_deploy_step("vercel", "main"))
    approval_id = server.call(TOOL, **change_set)["approval_id"]
    assert server.preview(approval_id)["step 1"]["commit"] == NEW_COMMIT
    server.approve(approval_id)
    assert server.call(TOOL, **change_set)["change_set"]["steps"][0]["result"]["commit"] == NEW_COMMIT


def test_a_branch_that_an_earlier_step_may_move_is_refused(server):
    steps = build_step("merge_github_pull_request", number=1), build_deploy_step("vercel", "main")
    assert "may move in step 1" in server.call(TOOL, **build_change_set(*steps))["error"]


def test_a_mapping_that_changed_meanwhile_is_not_rolled_back(server):
    def remap_project(request):
        if request.url.host == "crm.example.com":
            server.map("vercel", "production", {"projectId": "prj_other"})
            return httpx.Response(500)
        return None

    server.intercept(remap_project)
    reply = server.approved(TOOL, **build_change_set(VERCEL, on_failure="rollback"))
    assert ("vercel was not rolled back: The vercel mapping" in reply["error"], len(server.changes)) == (
        True,
        1,
    )
