import click
import pytest

from offlocal.projects import environments, mappings, notes, projects, rules

CONFIG = """projects:
  acme:
    environments:
      staging: {vercel: {project: web}, github: {repo: acme/crm}}
      production: {supabase: {project_ref: productionproduction}}
    memory: [{note: Seed data resets nightly.}]
policy:
  require_approval: [supabase.destructive_sql, vercel.read]
  block: [vercel.env.write]
"""
WITH_DEV = CONFIG.replace("    memory", "      dev: {supabase: {project_ref: REF}}\n    memory")


def test_a_second_init_changes_and_records_nothing(machine):
    assert "+ mapping acme/staging vercel: project_id=web" in machine.apply_config(CONFIG)
    before = machine.context.load_catalog(), machine.context.store.audit.verify_chain().entries
    assert machine.apply_config(CONFIG) == "Nothing changed.\n"
    assert (machine.context.load_catalog(), machine.context.store.audit.verify_chain().entries) == before


def test_the_policy_only_tightens(machine):
    machine.apply_config(CONFIG)
    assert machine.predict_effect("production", "supabase", "destructive_sql") == "block"
    assert machine.predict_effect("production", "vercel", "read") == "approval_required"
    assert machine.predict_effect("staging", "vercel", "read") == "allow"
    assert machine.predict_effect("staging", "vercel", "env_change") == "block"


def test_only_records_from_the_config_are_removed(machine):
    machine.apply_config(CONFIG)
    project_env = machine.get_environment("staging")
    mappings.map_resource(machine.context, project_env, "stripe", {"mode": "test"})
    mappings.map_resource(machine.agent, project_env, "railway", {"projectId": "p"})
    duplicate_rule = rules.add_rule(
        machine.agent, "block", {"provider": "vercel", "capability": "env_change"}, priority=150
    )
    notes.write_note(machine.agent, project_env.project, None, "Mine.")
    machine.apply_config("projects: {acme: }")
    assert {provider for _, provider, _ in machine.get_mappings()} == {"stripe", "railway"}
    assert list(machine.context.load_catalog().rules) == [duplicate_rule]
    assert [note.note for note in notes.read_notes(machine.context, project_env.project)] == ["Mine."]


def test_an_error_rolls_back_earlier_changes(machine):
    machine.apply_config(CONFIG)
    before, log = machine.context.load_catalog(), (machine.home / "audit.log").read_bytes()
    machine.apply_config(
        CONFIG.replace("web", "other").replace("{note:", "{environment: nowhere, note:"), code=1
    )
    assert (machine.context.load_catalog(), (machine.home / "audit.log").read_bytes()) == (before, log)


@pytest.mark.parametrize(
    ("old", "new", "caution"),
    [
        ("project: web", "project: other", "replaces a mapping"),
        ("project: web", "project: web, account: b", "replaces a mapping"),
        ("[vercel.env.write]", "[]", "loosens policy"),
        ("production: {", "production: {kind: staging, ", "loosens policy"),
        (", github: {repo: acme/crm}", "", "no longer covers"),
        ("staging: {", "staging: {stripe: {mode: live}, ", "opens a resource"),
    ],
)
def test_loosening_requires_confirmation_on_a_terminal(machine, old, new, caution):
    machine.apply_config(CONFIG)
    before = machine.context.load_catalog()
    assert caution in machine.apply_config(CONFIG.replace(old, new), terminal=True, stdin="\n", code=1)
    assert machine.context.load_catalog() == before
    machine.run("init", terminal=True, stdin="y\n")
    assert machine.context.load_catalog() != before


def test_tightening_requires_no_confirmation(machine):
    machine.apply_config(CONFIG, terminal=True)
    machine.apply_config(CONFIG.replace("[vercel.env.write]", "[vercel.env.write, '*.write']"), terminal=True)
    assert machine.predict_effect("staging", "github", "write") == "block"


def test_an_edit_after_the_preview_is_not_applied(machine, monkeypatch):
    machine.apply_config(CONFIG)

    def edit_and_confirm(*_, **__):
        machine.write(".offlocal/config.yaml", CONFIG.replace("web", "unconfirmed"))
        return True

    monkeypatch.setattr(click, "confirm", edit_and_confirm)
    machine.apply_config(CONFIG.replace("web", "shown"), terminal=True)
    assert machine.get_mappings()["staging", "vercel", None].resource == {"projectId": "shown"}


def test_a_dry_run_changes_nothing(machine):
    assert "+ project acme" in machine.apply_config(CONFIG, "--dry-run")
    assert not machine.context.load_catalog().projects


def test_an_environment_that_an_agent_made_first_gets_the_kind_that_its_name_states(machine):
    project, _ = projects.create_project(machine.agent, "acme")
    environments.add_environment(machine.agent, project, "eu", "development")
    machine.apply_config(CONFIG.replace("production: {", "eu: {"))
    assert machine.predict_effect("eu", "supabase", "write") == "approval_required"


@pytest.mark.parametrize(("answer", "effect"), [("y\n", "allow"), ("\n", "block")])
def test_destructive_actions_are_offered_once_where_nothing_is_shared(machine, answer, effect):
    config = WITH_DEV.replace("REF", "d" * 20)
    assert "shares nothing" not in machine.apply_config(config, "--yes", terminal=True)
    assert "acme/dev shares nothing" in machine.apply_config(config, terminal=True, stdin=answer)
    assert machine.predict_effect("dev", "supabase", "destructive_sql") == effect
    assert machine.predict_effect("production", "supabase", "destructive_sql") == "block"
    assert machine.apply_config(config, terminal=True) == "Nothing changed.\n"


def test_destructive_rules_are_not_offered_for_a_resource_shared_with_production(machine):
    assert "shares nothing" not in machine.apply_config(
        WITH_DEV.replace("REF", "production" * 2), terminal=True
    )


def test_a_branch_is_set_changed_and_removed_with_the_file(machine):
    template = "projects: {acme: {environments: {staging: {%s}}}}"
    assert "(staging, branch develop)" in machine.apply_config(template % "branch: refs/heads/develop")
    assert machine.run("init").output == "Nothing changed.\n"
    output = machine.apply_config(template % "branch: next", terminal=True, stdin="y\n")
    assert "branch develop -> next  [changes what is deployed]" in output
    assert machine.get_environment("staging").environment.branch == "next"
    machine.apply_config(template % "")
    assert machine.get_environment("staging").environment.branch is None


def test_a_branch_that_the_file_never_set_is_kept(machine):
    machine.apply_config(CONFIG)
    machine.run("env", "set", "staging", "--branch", "develop")
    assert machine.run("init").output == "Nothing changed.\n"
