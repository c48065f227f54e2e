"""Adding, validating and expiring rules."""

from datetime import timedelta

import pytest

from offlocal.errors import OfflocalError
from offlocal.projects import environments, rules
from offlocal.targets.resolver import Resolver
from offlocal.tools.builtin import BUILTIN_TOOLS
from tests.support.calls import PRODUCTION, STAGING, assert_approval_required, get_status, map_as_agent


def test_an_allow_rule_needs_a_person_and_a_block_does_not(server):
    rule = {"match": {"capability": "write"}, "priority": 999}
    for effect in ("approval_required", "allow"):
        request = assert_approval_required(server, "set_policy_rule", effect=effect, **rule)
    assert_approval_required(server, "write_box", **PRODUCTION)
    server.approve(request)
    for other in ({"match": {}}, {"priority": 1000}, {"expires_at": "1h"}):
        assert_approval_required(server, "set_policy_rule", effect="allow", **rule | other)
    assert get_status(server, "set_policy_rule", effect="allow", **rule) == "ok"
    assert get_status(server, "write_box", **PRODUCTION) == "ok"
    assert get_status(server, "set_policy_rule", effect="block", **rule) == "ok"
    assert get_status(server, "write_box", **PRODUCTION) == "blocked"


@pytest.mark.parametrize(
    ("match", "advice"),
    [
        ({"environment": "prodution"}, "'production'"),
        ({"capabilty": "write"}, "'capability'"),
        ({"provider": "bx"}, "'box'"),
        ({"tool": "write_bx"}, "'write_box'"),
        ({"tool": "create_project"}, "no provider tool"),
    ],
)
def test_a_block_that_would_protect_nothing_is_an_error(server, match, advice):
    assert advice in str(server.call("set_policy_rule", effect="block", match=match))
    assert not server.call("list_policy_rules")["rules"]


@pytest.mark.parametrize("tool", BUILTIN_TOOLS, ids=lambda tool: tool.name)
def test_a_rule_can_name_a_builtin_tool_only_if_it_reaches_a_provider(server, tool):
    status = get_status(server, "set_policy_rule", effect="block", match={"tool": tool.name})
    assert status == ("ok" if tool.reaches_providers else "error")


def test_a_rule_reads_ids_and_expires(server, advance_clock):
    listed = server.call("list_environments")["environments"][0]
    response = server.call(
        "set_policy_rule", effect="block", match={"environmentId": listed["id"]}, expires_at="1h"
    )
    assert response["rule"]["match"] == STAGING
    assert get_status(server, "read_box", **STAGING) == "blocked"
    advance_clock(hours=1)
    assert get_status(server, "read_box", **STAGING) == "ok"
    assert not server.call("list_policy_rules")["rules"]


def test_a_new_environment_inherits_no_rule_of_a_removed_one(server):
    server.rule("allow", **STAGING, capability="delete")
    environments.remove_environment(
        server.person, Resolver(server.person).resolve_environment(None, "staging")
    )
    map_as_agent(server, {"id": "box_stage"}, "staging")
    assert get_status(server, "empty_box", **STAGING) == "blocked"


def test_an_unlock_makes_an_environments_default_blocks_approvable_until_it_expires(server, advance_clock):
    project_env = Resolver(server.person).resolve_environment(None, "staging")
    with pytest.raises(OfflocalError):
        rules.unlock_environment(server.agent, project_env, timedelta(minutes=30), "outage")
    rules.unlock_environment(server.person, project_env, timedelta(minutes=30), "outage")
    assert_approval_required(server, "empty_box", **STAGING)
    assert get_status(server, "empty_box", **PRODUCTION) == "blocked"
    written = server.rule("block", capability="delete", priority=-5)
    assert get_status(server, "empty_box", **STAGING) == "blocked"
    rules.remove_rule(server.person, written.id)
    advance_clock(minutes=30)
    assert get_status(server, "empty_box", **STAGING) == "blocked"
