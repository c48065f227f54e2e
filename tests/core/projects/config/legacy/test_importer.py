import json

import pytest

from offlocal.projects import environments, mappings, notes, projects, rules


def build_mapping(name, environment, provider, connection=None, **resource):
    ids = {"projectId": "p1", "environmentId": environment, "connectionId": connection}
    return {"id": name, **ids, "provider": provider, "resource": {"provider": provider, **resource}}


def build_rule(name, effect, priority=100, **match):
    return {"id": name, "effect": effect, "priority": priority, "match": match}


def build_connection(name, label, variable, **extra_fields):
    return {
        "id": name,
        "provider": "vercel",
        "label": label,
        "auth": {"kind": "env", "envVar": variable},
        **extra_fields,
    }


STATE = {
    "version": 1,
    "selectedProjectId": "p1",
    "workspaces": [{"id": "w", "name": "default"}],
    "projects": [{"id": "p1", "slug": "acme", "name": "Acme"}, {"id": "p2", "slug": "blog", "name": "Blog"}],
    "environments": [
        {"id": "e1", "projectId": "p1", "name": "staging", "kind": "staging"},
        {"id": "e2", "projectId": "p1", "name": "production", "kind": "production", "isProduction": True},
    ],
    "connections": [
        build_connection("c1", "default", "VERCEL_TOKEN", scope={"vercelTeamId": "team_1"}),
        build_connection("c2", "Client A", "OTHER_VERCEL"),
    ],
    "mappings": [
        build_mapping("m1", "e1", "vercel", projectId="web"),
        build_mapping("m2", "e2", "vercel", "c2", projectId="site"),
        build_mapping("m3", "e1", "github", owner="acme", repo="crm"),
    ],
    "policyRules": [build_rule("r1", "block", environmentId="e1", capability="deploy")],
}


def import_state(machine, *arguments, **changes):
    machine.write(".offlocal/state.json", json.dumps(STATE | changes, indent=2))
    return machine.run_json("init", *arguments)


def test_all_records_are_imported_and_the_legacy_files_are_unchanged(machine):
    log = machine.write(".offlocal/audit.log", '{"tool":"previous"}\n')
    note = {"id": "n", "projectId": "p1", "environmentId": "e1", "note": "Cut \ud83d", "tags": ["db"]}
    machine.write(".offlocal/memory.json", json.dumps([note]))
    reply = import_state(machine)
    assert reply["not_imported"] == []
    assert "Set VERCEL_TOKEN__CLIENT_A" in reply["advice"][0]
    assert [
        record["slug"] for record in machine.run_json("project", "list")["projects"] if record.get("selected")
    ] == ["acme"]
    stored_mappings = machine.get_mappings()
    assert stored_mappings["staging", "vercel", None].resource == {"projectId": "web", "teamId": "team_1"}
    assert (
        stored_mappings["staging", "vercel", None].account,
        stored_mappings["production", "vercel", None].account,
    ) == (
        None,
        "client-a",
    )
    catalog = machine.context.load_catalog()
    assert catalog.rules[0].match == {"project": "acme", "environment": "staging", "capability": "deploy"}
    assert [
        (record.environment, record.note) for record in notes.read_notes(machine.context, catalog.projects[0])
    ] == [("staging", "Cut ?")]
    assert log.read_text(encoding="utf-8").startswith('{"tool":"previous"}\n')
    assert json.loads((machine.home / "state.json").read_bytes()) == STATE


def test_a_second_import_does_not_restore_removed_records(machine):
    import_state(machine)
    catalog = machine.context.load_catalog()
    rules.remove_rule(machine.context, catalog.rules[0].id)
    mappings.remove_mapping(machine.context, catalog.mappings[0])
    projects.remove_project(machine.context, catalog.projects[1])
    assert import_state(machine) == {"status": "ok", "changes": [], "not_imported": [], "advice": []}


@pytest.mark.parametrize(
    "match",
    [
        {"projectId": "gone"},
        {"environmentId": "gone"},
        {"environmentId": ""},
        {"projectId": "p2", "environmentId": "e1"},
        {"provider": "neon"},
        {"capability": "purchase"},
        {"capability": "Write"},
        {"environmentKind": "prod"},
        {"branch": "main"},
    ],
)
def test_a_rule_is_skipped_rather_than_widened(machine, match):
    reply = import_state(machine, policyRules=[build_rule("r9", "allow", **match)])
    assert [line.partition(":")[0] for line in reply["not_imported"]] == ["rule r9"]
    assert not machine.context.load_catalog().rules


def test_a_misspelt_effect_is_corrected_only_for_a_block(machine):
    import_state(machine, policyRules=[build_rule("a", "Allow", 500), build_rule("b", "Block")])
    assert [rule.effect for rule in machine.context.load_catalog().rules] == ["block"]


def test_an_allow_is_skipped_with_the_block_that_restricted_it(machine):
    legacy_rules = [
        build_rule("wide", "allow", 10, capability="write"),
        build_rule("limit", "block", 20, provider="neon"),
        build_rule("apart", "allow", 10, provider="vercel"),
        build_rule("above", "allow", 30, capability="deploy"),
    ]
    reply = import_state(machine, policyRules=legacy_rules)
    assert [line.partition(":")[0] for line in reply["not_imported"]] == ["rule limit", "rule wide"]
    assert len(machine.context.load_catalog().rules) == 2


@pytest.mark.parametrize(
    "record",
    [
        build_mapping("m9", "e1", "vercel", "gone", projectId="web"),
        build_mapping("m9", "gone", "vercel", projectId="web"),
        build_mapping("m9", "e1", "vercel", projectId="web", onlyBranch="x"),
        build_mapping("m9", "e1", "supabase", projectRef="short"),
        build_mapping("m9", "e1", "neon", projectId="web"),
        {"id": "m9", "provider": ["vercel"]},
    ],
)
def test_a_mapping_that_cannot_be_imported_unchanged_is_reported(machine, record):
    assert import_state(machine, mappings=[record])["not_imported"][0].startswith("mapping m9")
    assert not machine.get_mappings()


def test_a_misspelt_connection_never_gives_a_mapping_another_token(machine):
    first, second = STATE["connections"]
    reply = import_state(machine, connections=[first | {"provider": "Vercel"}, second])
    assert reply["not_imported"][0].startswith("mapping m1")
    assert ("staging", "vercel", None) not in machine.get_mappings()


@pytest.mark.parametrize(
    ("value", "expected_text"),
    [
        pytest.param("[" * 21 + "]" * 21, "20 levels", id="deep"),
        pytest.param("[" * 100_000, "20 levels", id="deeper"),
        pytest.param(json.dumps([{}] * 1001), "up to 1,000", id="many"),
        pytest.param(" " * 10_000_000, "larger than", id="large"),
    ],
)
def test_a_file_past_a_limit_is_refused(machine, value, expected_text):
    machine.write(".offlocal/state.json", f'{{"version": 1, "projects": {value}}}')
    assert expected_text in machine.run("init", code=1).output


def test_nothing_is_imported_into_an_environment_of_another_kind(machine):
    project, _ = projects.create_project(machine.context, "acme")
    environments.add_environment(machine.context, project, "production", "development")
    assert len(import_state(machine)["not_imported"]) == 2
    assert ("production", "vercel", None) not in machine.get_mappings()


def test_environments_whose_names_differ_only_in_case_are_not_merged(machine):
    duplicate = {"id": "e3", "projectId": "p1", "name": "Staging", "kind": "staging"}
    import_state(
        machine,
        environments=[*STATE["environments"], duplicate],
        policyRules=[build_rule("r", "allow", environmentId="e3")],
    )
    assert not machine.context.load_catalog().rules


def test_records_that_came_from_the_config_keep_that_origin(machine):
    config = "projects: {acme: {environments: {staging: {github: {repo: acme/crm}}}}}\n"
    machine.write(".offlocal/config.yaml", config + "policy: {block: [provider.read]}")
    import_state(machine, policyRules=[build_rule(name, "block", 150, capability="read") for name in "ab"])
    assert len(machine.context.load_catalog().rules) == 1
    machine.apply_config("projects: {acme: }")
    assert not machine.context.load_catalog().rules
    assert ("staging", "github", None) not in machine.get_mappings()


def test_importing_an_allow_requires_confirmation_on_a_terminal(machine):
    machine.write(".offlocal/state.json", json.dumps(STATE | {"policyRules": [build_rule("r", "allow")]}))
    assert "may loosen policy" in machine.run("init", terminal=True, stdin="n\n", code=1).output
    assert not machine.context.load_catalog().projects
    machine.run("init", terminal=True, stdin="y\n")
    assert len(machine.context.load_catalog().rules) == 1


@pytest.mark.parametrize(
    "text", ["", '{"version": 1, "projects": [', "[]", '{"version": 2}', '{"version": 1, "projects": 3}']
)
def test_a_damaged_file_is_refused(machine, text):
    machine.write(".offlocal/state.json", text)
    assert "state.json" in machine.apply_config("projects: {acme: }", code=1)
    assert not machine.context.load_catalog().projects


def test_a_project_keeps_its_id_unless_it_is_the_slug_of_another(machine):
    import_state(machine, projects=[*STATE["projects"], {"id": "acme", "slug": "third"}])
    ids = {record["slug"]: record["id"] for record in machine.run_json("project", "list")["projects"]}
    assert (ids["acme"], ids["blog"], ids["third"][:5]) == ("p1", "p2", "proj_")


@pytest.mark.parametrize("file", ["state.json", "config.yaml"])
def test_an_agent_is_told_of_a_file_that_was_never_applied(machine, file):
    machine.write(f".offlocal/{file}", "{}")
    assert f"{file} has not been applied" in machine.run("context", code=1).output
