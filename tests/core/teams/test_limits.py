"""A token that is limited to acme-crm sees and changes nothing of the project `zebra`."""

from functools import partial

import pytest
from mcp import MCPError

from offlocal.approvals.service import ApprovalService
from offlocal.auth.principal import Principal
from offlocal.context import RequestContext
from offlocal.errors import OfflocalError
from offlocal.models.enums import Role
from offlocal.projects import environments, mappings, notes, projects, rules
from offlocal.server import resources
from offlocal.settings import Settings
from offlocal.tools import create_application
from offlocal.tools.builtin import BUILTIN_TOOLS
from offlocal_supabase import provider as supabase
from tests.core.server.http.server_process import Client, run_http_server
from tests.support.stores import dump_tables

TOOL_NAMES = [tool.name for tool in BUILTIN_TOOLS]
REF = "zebra" * 4
WRITE = {"sql": "insert into customers (name) values ('x')"}
ARGUMENTS = {
    "environment": "staging",
    "base": "staging",
    "other": "production",
    "provider": "supabase",
    "capability": "write",
    "name": "qa",
    "note": "A note",
    "query": "note",
    "effect": "block",
    "resource": {"projectRef": "a" * 20},
    "action": "query_supabase",
    "arguments": WRITE,
}


@pytest.fixture
def server(guarded):
    """Zebra shares acme-crm's staging database, and has a second one of its own."""
    server = guarded(supabase)
    admin = server.person
    zebra, _ = projects.create_project(admin, "Zebra")
    for name, resource in [
        ("zebra-live", server.parts["supabase"].mappings["staging"]),
        ("staging", {"projectRef": REF}),
    ]:
        mappings.map_resource(
            admin, environments.add_environment(admin, zebra, name)[0], "supabase", resource
        )
    notes.write_note(admin, zebra, None, "A zebra note")
    rules.add_rule(admin, "block", {"project": "zebra", "capability": "write"}, description="zebra freeze")
    projects.select_project(admin, zebra)
    server.call("set_policy_rule", effect="allow", match={"project": "zebra"})
    assert (
        "zebra" in server.call("query_supabase", project="acme-crm", environment="staging", **WRITE)["reason"]
    )
    server.agent = RequestContext(
        server.app, Principal("test-agent", requester="contractor", projects=frozenset(["acme-crm"]))
    )
    return server


def list_zebra_rows(server):
    catalog = server.person.load_catalog()
    zebra = catalog.find_project("zebra")
    identifiers = [
        "zebra",
        zebra.id,
        *(project_env.environment.id for project_env in catalog.list_environments(zebra)),
    ]
    tables = dump_tables(server.person)
    return [
        row
        for name in tables
        for row in tables[name]
        if any(identifier in str(row) for identifier in identifiers)
    ]


def call_builtin_tool(server, tool, project, **changed):
    arguments = {
        **ARGUMENTS,
        "project": project,
        "match": {"project": project, "capability": "deploy"},
        **changed,
    }
    fields = server.app.registry.tools[tool].parameters.names
    return server.call(tool, **{name: value for name, value in arguments.items() if name in fields})


def test_no_tool_reveals_the_other_project(server):
    before = list_zebra_rows(server)
    for project in (None, "acme-crm", "zebr"):
        for tool in TOOL_NAMES:
            response = call_builtin_tool(server, tool, project)
            assert "zebra" not in str(response).lower(), (tool, response)
            assert "unhandled" not in str(response)
    assert list_zebra_rows(server) == before


def test_the_other_project_answers_like_one_that_does_not_exist(server):
    server.exchanges.clear()
    catalog = server.person.load_catalog()
    for tool in TOOL_NAMES:
        if {"project", "match"} & set(server.app.registry.tools[tool].parameters.names):
            for name in ("zebra", catalog.find_project("zebra").id):
                hidden, absent = (
                    call_builtin_tool(server, tool, name),
                    call_builtin_tool(server, tool, "nothing"),
                )
                assert hidden["status"] == "error"
                assert str(hidden).replace(name, "nothing") == str(absent)
    assert not server.exchanges
    assert server.person.load_catalog() == catalog


def test_an_environments_id_reveals_nothing(server):
    catalog = server.person.load_catalog()
    environment = catalog.list_environments(catalog.find_project("zebra"))[0].environment.id
    for tool in TOOL_NAMES:
        response = call_builtin_tool(
            server, tool, None, environment=environment, match={"environment": environment}
        )
        assert "zebra" not in str(response).lower(), (tool, response)


def test_the_other_projects_policy_still_protects_a_shared_resource(server):
    response = server.call("query_supabase", environment="staging", **WRITE)
    assert response["status"] == "blocked"
    assert "another project" in response["reason"]


def test_the_servers_credential_cannot_be_pointed_elsewhere(server):
    server.call("add_environment", name="dev")
    server.exchanges.clear()
    for response in (
        server.call(
            "map_provider_resource", environment="dev", provider="supabase", resource={"projectRef": REF}
        ),
        server.call("list_supabase_projects", environment="staging"),
        server.call("discover_resources"),
        server.call("create_project", name="Zebra"),
    ):
        assert "token is limited" in response["error"]
    assert not server.exchanges


def test_a_rule_stays_inside_the_project(server):
    assert server.call("set_policy_rule", effect="block", match={})["rule"]["match"] == {
        "project": "acme-crm"
    }


def test_resources_are_limited_too(server):
    assert {
        str(resource.uri).split("/")[2] for resource in resources.list_resources(server.agent).resources
    } == {"acme-crm"}
    for uri in ("offlocal://zebra/context", "offlocal://zebra/memory", "offlocal://zebra/staging/context"):
        with pytest.raises(MCPError, match="no project"):
            server.run(resources.read_resource(server.agent, uri))


def test_a_limited_admin_decides_and_removes_nothing_there(server):
    admin = server.agent.replace_principal(role=Role.ADMIN)
    (request,), (rule,) = ApprovalService(server.person).list_open(), server.person.load_catalog().rules
    assert not ApprovalService(admin).list_open()
    for operation, name in [
        (ApprovalService(admin).approve, request.id),
        (ApprovalService(admin).deny, request.id),
        (partial(rules.remove_rule, admin), rule.id),
    ]:
        with pytest.raises(OfflocalError, match="There is no"):
            operation(name)


def test_providers_of_a_local_provider_are_off_in_a_team_unless_named(tmp_path):
    def list_local_providers(**environ):
        plugins = create_application(Settings.load(tmp_path, environ)).registry.plugins
        assert "supabase" in plugins
        return {name for name, plugin in plugins.items() if plugin.spec.local}

    postgres_location = {"OFFLOCAL_DATABASE_URL": "postgresql:///unused"}
    assert list_local_providers() == {"repo", "runtime"}
    assert list_local_providers(**postgres_location) == set()
    assert list_local_providers(**postgres_location, OFFLOCAL_PLUGINS="supabase,repo") == {"repo"}


def test_a_teams_server_does_not_offer_its_working_directory_as_a_checkout(postgres_location, tmp_path):
    (tmp_path / "supabase" / ".temp").mkdir(parents=True)
    (tmp_path / "supabase" / ".temp" / "project-ref").write_text(REF, encoding="utf-8")
    settings = {"HTTP_AUTH_MODE": "none", "OFFLOCAL_PLUGINS": "supabase"}
    with (
        run_http_server(postgres_location.home, **settings) as alone,
        run_http_server(postgres_location.home, **settings, **postgres_location.environ) as shared,
    ):
        is_discovered = [
            REF in str(Client(instance.url).call("discover_resources")) for instance in (alone, shared)
        ]
    assert is_discovered == [True, False]
