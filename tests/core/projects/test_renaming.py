import pytest

from offlocal.approvals.service import ApprovalService
from offlocal.errors import OfflocalError
from offlocal.projects import notes, rules
from offlocal.projects.environments import rename_environment
from offlocal.projects.projects import create_project, remove_project, rename_project
from offlocal.projects.shared_resources import find_shared_resource_warning
from offlocal.targets.resolver import Resolver
from offlocal.teams import tokens
from offlocal_railway import provider as railway
from offlocal_vercel import provider as vercel


@pytest.fixture
def server(guarded):
    return guarded(vercel, railway)


def get_environment(server, name):
    return Resolver(server.person).resolve_environment("acme-crm", name)


def set_variable(server, environment, project="acme-crm"):
    return server.call("set_vercel_env_var", project=project, environment=environment, key="A", value="1")


def rename_staging(server, name):
    return rename_environment(server.person, get_environment(server, "staging"), name)


def rename_sample_project(server, name):
    return rename_project(server.person, get_environment(server, "staging").project, name)


def test_rules_and_token_limits_follow_a_renamed_project(server):
    server.rule("block", project="acme-crm", capability="env_change")
    tokens.create_token(server.person, "bot", "agent", ["acme-crm"])
    project, warnings = rename_sample_project(server, "New Shop")
    assert (project.slug, project.name, warnings) == ("new-shop", "New Shop", [])
    assert set_variable(server, "staging", "new-shop")["status"] == "blocked"
    assert tokens.list_tokens(server.person)[0].projects == {"new-shop"}


def test_a_project_cannot_take_a_slug_that_another_project_or_a_token_has(server):
    other_project, _ = create_project(server.person, "Shop")
    tokens.create_token(server.person, "bot", "agent", ["shop"])
    with pytest.raises(OfflocalError, match="already a project"):
        rename_sample_project(server, "Shop")
    remove_project(server.person, other_project)
    with pytest.raises(OfflocalError, match="The token bot"):
        rename_sample_project(server, "Shop")


@pytest.mark.parametrize("match", [{"project": "acme-crm"}, {}])
def test_a_block_and_the_notes_follow_a_renamed_environment(server, match):
    server.rule("block", environment="staging", capability="env_change", **match)
    notes.write_note(server.person, get_environment(server, "staging").project, "staging", "Resets nightly")
    renamed, _ = rename_staging(server, "qa")
    assert set_variable(server, "qa")["status"] == "blocked"
    assert [note.environment for note in notes.read_notes(server.person, renamed.project, "qa")] == ["qa"]


@pytest.mark.parametrize("effect", ["allow", "approval_required"])
def test_a_name_that_a_permissive_rule_covers_is_refused(server, effect):
    server.map("vercel", "qa", {"projectId": "other"})
    rule = server.rule(effect, environment="qa")
    rename_environment(server.person, get_environment(server, "qa"), "uat")
    with pytest.raises(OfflocalError, match=rule.id):
        rename_environment(server.person, get_environment(server, "production"), "qa")
    assert set_variable(server, "production")["status"] == "approval_required"


def test_renaming_revokes_open_approvals(server):
    first_id = set_variable(server, "production")["approval_id"]
    server.approve(first_id)
    rename_environment(server.person, get_environment(server, "production"), "live")
    second_id = set_variable(server, "live")["approval_id"]
    rename_sample_project(server, "Shop")
    service = ApprovalService(server.person)
    assert [service.get(first_id).status, service.get(second_id).status] == ["revoked", "revoked"]


def test_a_rename_that_would_select_another_resource_is_refused(server):
    server.map("railway", "staging", {"projectId": "project-1"})
    with pytest.raises(OfflocalError, match="would select another resource"):
        rename_staging(server, "qa")


def test_renaming_warns_of_the_config_file_and_of_a_misleading_name(server):
    rules.add_rule(server.person, "block", {"project": "acme-crm", "environment": "staging"}, origin="config")
    config_warning, kind_warning = rename_staging(server, "prod-eu")[1]
    assert "config.yaml still says staging" in config_warning
    assert "still of the kind staging" in kind_warning


def test_an_agent_cannot_rename(server):
    project_env = get_environment(server, "staging")
    with pytest.raises(OfflocalError, match="Only a person"):
        rename_environment(server.agent, project_env, "qa")
    with pytest.raises(OfflocalError, match="Only a person"):
        rename_project(server.agent, project_env.project, "Shop")


def test_only_a_resource_shared_with_production_gets_a_warning(server):
    server.map("vercel", "production", {"projectId": "web"})
    preview_mapping = server.map("vercel", "staging", {"projectId": "web"})
    assert find_shared_resource_warning(server.person, preview_mapping) is None
    shared_mapping = server.map("vercel", "staging", {"projectId": "web", "target": "production"})
    assert "also mapped to acme-crm/production" in find_shared_resource_warning(server.person, shared_mapping)
