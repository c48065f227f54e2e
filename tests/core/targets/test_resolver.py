"""Resolving a project, an environment and a component to one mapping."""

from dataclasses import replace

import pytest

from offlocal.auth.principal import Principal
from offlocal.context import RequestContext
from offlocal.errors import OfflocalError
from offlocal.models.records import LOCAL
from offlocal.projects import environments, mappings, projects
from offlocal.targets.resolver import Resolver
from tests.support import probe_provider
from tests.support.calls import DEV, STAGING, get_status
from tests.support.probe_provider import build_disk_provider


def test_no_mapping_means_no_call(server):
    server.call("add_environment", name="dev")
    assert "no box mapping in acme-crm/dev" in server.call("read_box", environment="dev")["error"]
    assert "'staging'" in server.call("read_box", environment="stagin")["suggested_next_step"]
    assert "'environment' is required" in server.call("read_box")["error"]
    assert not server.exchanges


def test_an_ambiguous_call_lists_the_components(server):
    server.map("box", "staging", {"id": "box_api"}, component="api")
    assert "default, api" in server.call("read_box", **STAGING)["suggested_next_step"]
    assert get_status(server, "read_box", **STAGING, component="web") == "error"
    assert server.call("read_box", **STAGING, component="api")["component"] == "api"
    assert [request.url.path for request, _ in server.exchanges] == ["/boxes/box_api/files/"]


def test_among_several_projects_a_change_names_its_own(server):
    server.call("create_project", name="Other")
    assert "none is selected" in server.call("read_box", environment="staging")["error"]
    server.call("select_project", project="acme-crm")
    assert get_status(server, "read_box", environment="staging") == "ok"
    assert "must name its own" in server.call("write_box", environment="staging")["error"]
    assert get_status(server, "write_box", **STAGING) == "ok"


def test_a_selection_is_remembered_but_moves_no_running_agent(server):
    other, _ = projects.create_project(server.person, "Other")
    server.call("select_project", project="acme-crm")
    running = RequestContext(server.app, Principal("running"))
    projects.select_project(server.person, other)
    assert (
        Resolver(running).find_selected_project().slug
        == Resolver(server.agent).find_selected_project().slug
        == "acme-crm"
    )
    assert Resolver(RequestContext(server.app, Principal("later"))).find_selected_project() == other


def test_an_unnamed_mapping_beside_others_is_called_default(server):
    server.map("box", "staging", {"id": "box_api"}, component="api")
    assert server.call("read_box", **STAGING, component="default")["component"] == "default"
    server.map("box", "dev", {"id": "box_api"}, component="api")
    assert server.call("read_box", environment="dev")["component"] == "api"


def test_a_change_stops_if_its_environment_changes_meanwhile(server):
    target = Resolver(server.agent).resolve_target(
        server.app.registry.get_plugin("box"), None, "staging", None
    )
    staging, *others = target.catalog.environments
    assert staging == target.project_env.environment
    for later_environments in (others, [replace(staging, kind="production"), *others]):
        with pytest.raises(OfflocalError, match="changed while"):
            target.reload(replace(target.catalog, environments=later_environments))


def get_call_routing(server, **arguments):
    response = server.call("touch", **arguments)
    return (
        (response["project"], response["environment"]) if response["status"] == "ok" else response["status"]
    )


def test_a_local_provider_needs_no_mapping_in_development_alone(build_server):
    server = build_server(build_disk_provider())
    server.call("add_environment", name="dev")
    server.call("create_project", name="Other")
    assert server.data("touch") == {"by_person": True}
    assert get_call_routing(server) == get_call_routing(server, project="local") == ("local", "local")
    assert get_call_routing(server, **DEV) == ("acme-crm", "dev")
    assert get_call_routing(server, **STAGING) == get_call_routing(server, project="none") == "error"
    assert "no project" in server.call("read_box", project="local", environment="local")["error"]
    server.agent = server.agent.replace_principal(projects=frozenset({"acme-crm"}))
    assert get_call_routing(server) == "error"


def test_a_local_provider_is_found_where_it_is_mapped(build_server):
    server = build_server(build_disk_provider())
    other, _ = projects.create_project(server.person, "Other")
    server.map("disk", "qa", {"path": "a"})
    assert (get_call_routing(server), get_call_routing(server, project="other")) == (
        ("acme-crm", "qa"),
        ("local", "local"),
    )
    mappings.map_resource(
        server.person, environments.add_environment(server.person, other, "dev")[0], "disk", {"path": "b"}
    )
    assert get_call_routing(server) == "error"
    server.call("select_project", project="other")
    assert (get_call_routing(server), server.audit()[0]["providerResource"]) == (("other", "dev"), "b")
    server.map("disk", "staging", {"path": "c"})
    assert "exactly one" in server.call("touch", project="acme-crm")["error"]


def test_a_local_target_reloads_from_a_later_catalog(build_server):
    server = build_server(build_disk_provider())
    target = Resolver(server.agent).resolve_target(server.app.registry.get_plugin("disk"), None, None, None)
    assert target.reload(replace(target.catalog)).project_env is LOCAL


@pytest.mark.parametrize(
    ("in_use", "order", "expected_names"), [(True, 100, "box disk probe"), (False, 1, "probe box")]
)
def test_an_environments_targets_are_mapped_or_detected(build_server, in_use, order, expected_names):
    def list_target_names(environment, hook=None):
        project_env = Resolver(server.agent).resolve_environment(None, environment)
        return [target.name for target in Resolver(server.agent).list_targets(project_env, hook)]

    server = build_server(probe_provider.build_provider(None, log_order=order), build_disk_provider(in_use))
    server.map("box", "dev", {"id": "a"})
    server.map("probe", "dev", {"id": "a"})
    assert list_target_names("dev") == expected_names.split()
    assert list_target_names("dev", "offlocal_read_logs") == list_target_names("staging") == ["box"]


def test_a_call_without_an_environment_is_told_of_those_that_it_may_see(server):
    def get_next_step(**arguments):
        return server.call("read_box", **arguments)["suggested_next_step"]

    assert get_next_step() == get_next_step(project="acme-crm") == "Choose from: staging, production."
    assert "get_project_context" in get_next_step(project="none")
    server.agent = server.agent.replace_principal(projects=frozenset({"other"}))
    assert "get_project_context" in get_next_step(project="acme-crm")
