"""An agent cannot replace a mapping that restricts it."""

import pytest

from tests.support import box_provider
from tests.support.calls import STAGING, assert_approval_required, get_status, map_as_agent


def test_replacing_a_confirmed_mapping_needs_approval_of_that_replacement(server):
    assert map_as_agent(server, {"id": "box_stage"}, "staging")["mapping"]["confirmed"]
    server.approve(map_as_agent(server, {"id": "box_new"}, "staging")["approval_id"])
    assert map_as_agent(server, {"id": "box_other"}, "staging")["status"] == "approval_required"
    assert (
        map_as_agent(server, {"id": "box_new"}, "staging", account="client-a")["status"]
        == "approval_required"
    )
    assert map_as_agent(server, {"id": "box_new"}, "staging")["mapping"]["confirmed"]


@pytest.mark.parametrize("spelling", ["box_stage", "trial"])
def test_an_unconfirmed_mapping_that_restricts_another_is_not_freely_replaced(server, spelling):
    map_as_agent(server, {"id": spelling}, "live")
    assert_approval_required(server, "write_box", **STAGING)
    assert map_as_agent(server, {"id": "box_other"}, "live")["status"] == "approval_required"
    assert_approval_required(server, "write_box", **STAGING)


def test_a_mapping_with_a_block_on_reads_is_not_freely_replaced(guarded):
    server = guarded(box_provider.provider)
    map_as_agent(server, {"id": "box_dev"})
    server.rule("block", environment="dev", tool="read_box")
    assert map_as_agent(server, {"id": "box_other"})["status"] == "approval_required"


def test_a_new_component_is_unconfirmed(server):
    map_as_agent(server, {"id": "box_other"}, "staging", component="api")
    assert_approval_required(server, "write_box", **STAGING, component="api")
    assert get_status(server, "write_box", **STAGING, component="default") == "ok"


@pytest.mark.parametrize(
    ("resource_id", "by_agent", "rules", "is_replaceable"),
    [
        ("dev", False, [], False),
        ("other", False, [], True),
        ("dev", True, [], True),
        ("dev", False, [("allow", {"environment": "live"})], True),
        ("dev", False, [("approval_required", {"environment": "dev"})], True),
        (
            "dev",
            False,
            [("allow", {"environment": "live"}), ("allow", {"environment": "dev", "live": True})],
            False,
        ),
        ("dev", False, [("allow", {"live": True})], False),
    ],
)
def test_an_unconfirmed_mapping_is_freely_replaced_only_if_it_restricts_nothing(
    build_probe_server, resource_id, by_agent, rules, is_replaceable
):
    server = build_probe_server()
    server.map("probe", "dev", {"id": "dev"}, by_agent=by_agent)
    server.map("probe", "live", {"id": resource_id}, by_agent=True)
    for effect, match in rules:
        server.rule(effect, **match)
    response = server.call(
        "map_provider_resource", environment="live", provider="probe", resource={"id": "new"}
    )
    assert response["status"] == ("ok" if is_replaceable else "approval_required")
