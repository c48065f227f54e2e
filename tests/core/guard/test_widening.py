"""Promise 2: the agent cannot widen its own rights."""

import shlex

import pytest

from offlocal.approvals.service import ApprovalService
from tests.support.calls import DEV, PRODUCTION, STAGING, assert_approval_required, get_status, map_as_agent
from tests.support.probe_provider import build_disk_provider


def test_a_blocked_action_is_blocked_through_perform_action(server):
    server.rule("block", tool="write_box")
    assert get_status(server, "perform_action", **STAGING, action="write_box") == "blocked"


@pytest.mark.parametrize("project", ["acme-crm", "acme-crm2"])
@pytest.mark.parametrize("spelling", ["box_prod", "shop"])
def test_production_under_another_label_is_still_production(server, project, spelling):
    map_as_agent(server, {"id": spelling}, project=project)
    routing = {"project": project, "environment": "dev"}
    request = assert_approval_required(server, "write_box", **routing)
    reason = ApprovalService(server.person).get(request).reason
    assert "also mapped to acme-crm/production" in reason
    assert "Approving confirms it" in reason
    server.approve(request)
    assert get_status(server, "write_box", **routing) == "ok"
    assert_approval_required(server, "write_box", **routing)


def test_the_reason_names_production_beside_the_other_reasons(server):
    server.map("box", "dev", {"id": "shop"})
    server.rule("approval_required", environment="dev", capability="write")
    reason = server.call("write_box", **DEV, options={"needs_approval": "It is public."})["reason"]
    assert all(part in reason for part in ("It is public.", "acme-crm/production", "write in acme-crm/dev"))


@pytest.mark.parametrize("spelling", ["box_prod", "shop"])
def test_blocks_follow_the_resource(server, spelling):
    server.rule("allow", environmentKind="development", capability="delete")
    server.rule("block", environment="production", tool="read_box")
    map_as_agent(server, {"id": spelling})
    assert get_status(server, "empty_box", **DEV) == get_status(server, "read_box", **DEV) == "blocked"
    assert not [request for request, _ in server.exchanges if request.url.path != f"/boxes/{spelling}"]


def test_a_change_takes_on_the_policy_of_what_it_touches(server):
    assert_approval_required(server, "write_box", **STAGING, options={"touches": ["box_prod"]})


def test_the_first_approval_confirms_a_mapping(server):
    assert map_as_agent(server, {"id": "box_dev"})["mapping"]["confirmed"] is False
    map_as_agent(server, {"id": "box_qa"}, "qa")
    server.rule("allow", environment="dev")
    assert get_status(server, "read_box", **DEV) == "ok"
    server.approve(assert_approval_required(server, "write_box", **DEV))
    assert [get_status(server, "write_box", **DEV, text=text) for text in "xy"] == ["ok", "ok"]
    assert_approval_required(server, "write_box", environment="qa")


@pytest.mark.parametrize("mapping", [{"account": "client-a"}, {"resource": {"id": "box_dev", "live": True}}])
def test_an_unconfirmed_account_or_live_mapping_is_not_even_read(server, mapping):
    map_as_agent(server, **{"resource": {"id": "box_dev"}, **mapping})
    for tool in ("get_project_context", "get_app_logs", "diagnose_environment", "ship_box"):
        server.call(tool, **DEV)
    rehearsal = server.call("perform_action", **DEV, action="ship_box", dry_run=True)
    assert "without dry_run" in rehearsal["suggested_next_step"]
    request = assert_approval_required(server, "read_box", **DEV)
    assert not server.exchanges
    server.approve(request)
    assert get_status(server, "read_box", **DEV) == "ok"


def test_an_approval_does_not_confirm_a_replacement_mapping(server):
    map_as_agent(server, {"id": "box_dev"})
    request = assert_approval_required(server, "write_box", **DEV)
    assert map_as_agent(server, {"id": "box_other"})["status"] == "ok"
    server.approve(request)
    assert_approval_required(server, "write_box", **DEV)


def test_a_default_block_sends_nothing_and_names_its_remedy(server):
    response = server.call("empty_box", **STAGING)
    assert (response["status"], server.exchanges) == ("blocked", [])
    first_command, permanent_command = (
        " ".join(shlex.split(text)) for text in response["suggested_next_step"].split("`")[1::2]
    )
    assert "unlock acme-crm staging --for 30m" in first_command
    assert (
        "add approval_required --project acme-crm --env staging --provider box --capability delete"
        in permanent_command
    )


def test_a_rule_for_a_local_provider_holds_from_every_environment(build_server):
    server = build_server(build_disk_provider())
    for name in ("dev", "dev2"):
        server.call("add_environment", name=name)
    assert get_status(server, "touch") == "ok"
    assert get_status(server, "map_provider_resource", **DEV, provider="disk", resource={}) == "error"
    server.rule("block", **DEV, provider="disk")
    for environment in ("dev", "dev2", "local", None):
        assert get_status(server, "touch", environment=environment) == "blocked"


def test_a_narrow_allow_rule_still_outranks_a_wide_block_on_a_local_provider(build_server):
    server = build_server(build_disk_provider())
    server.call("add_environment", name="dev")
    server.rule("block", provider="disk")
    server.rule("allow", **DEV, priority=200)
    assert (get_status(server, "touch", **DEV), get_status(server, "touch")) == ("ok", "blocked")


def test_a_rule_can_name_perform_action(server):
    server.rule("block", tool="perform_action")
    assert get_status(server, "perform_action", **STAGING, action="read_box") == "blocked"
    assert get_status(server, "read_box", **STAGING) == "ok"


def test_the_provider_is_asked_for_other_names_only_if_they_could_matter(server):
    server.data("read_box", **STAGING)
    assert_approval_required(server, "write_box", **PRODUCTION)
    server.data("write_box", **STAGING)
    assert [request.url.path for request, _ in server.exchanges] == [
        f"/boxes/box_stage{rest}" for rest in ("/files/", "", "/changes")
    ]


def test_another_projects_policy_applies_without_being_named(server):
    map_as_agent(server, {"id": "box_prod"}, project="other")
    server.rule("block", **PRODUCTION, capability="write")
    server.agent = server.agent.replace_principal(projects=frozenset({"other"}))
    response = server.call("write_box", project="other", environment="dev")
    assert (response["status"], "acme-crm" in str(response)) == ("blocked", False)
    assert "policy list" in response["suggested_next_step"]


def test_once_the_strictest_mapping_is_known_to_be_the_same_no_name_is_looked_up(server):
    server.map("box", "live", {"id": "box_other"})
    server.map("box", "dev", {"id": "box_prod"})
    assert_approval_required(server, "write_box", **DEV)
    assert not server.exchanges


def test_a_rule_holds_on_a_local_provider_unless_it_is_for_another_directory(build_server):
    server = build_server(build_disk_provider())
    server.call("add_environment", name="dev")
    server.map("disk", "dev2", {"path": "elsewhere"})
    server.rule("block", environment="dev2")
    assert get_status(server, "touch", **DEV) == "ok"
    server.rule("block", project="local")
    assert get_status(server, "touch", **DEV) == "blocked"
