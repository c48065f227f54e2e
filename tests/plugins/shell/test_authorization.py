"""Approvals, rules and the audit log, for commands that offlocal does not run itself."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from offlocal.approvals.service import ApprovalService
from offlocal.auth.principal import Principal
from offlocal.context import RequestContext
from offlocal.models.enums import Role
from offlocal.projects.mappings import map_resource
from offlocal.projects.rules import add_rule
from offlocal.settings import Settings
from offlocal.targets.resolver import Resolver
from offlocal.tools import create_application
from tests.plugins.shell.checkout import APPROVAL_ID, PRODUCTION_REF, PRODUCTION_URL, STAGING_REF, STAGING_URL

INSERT = "insert into customers values (1);"
MIGRATION_PATH = "supabase/migrations/20260102000000_notes.sql"


@pytest.fixture
def person(checkout):
    app = create_application(Settings.load(environ=checkout.environ))
    yield RequestContext(app, Principal("test", Role.ADMIN))
    app.close_database()


def request_approval(checkout, command):
    return APPROVAL_ID.search(checkout.find_denial_reason(command))[0]


def approve_command(checkout, person, command):
    return ApprovalService(person).approve(request_approval(checkout, command))


def list_shell_entries(checkout):
    entries = map(json.loads, (checkout.home / "audit.log").read_text(encoding="utf-8").splitlines())
    return [entry for entry in entries if entry["tool"] == "shell"]


def test_a_repeat_gets_the_same_request_and_an_approval_is_used_once(checkout, person):
    approval_id = request_approval(checkout, "vercel --prod")
    assert approve_command(checkout, person, "vercel --prod").id == approval_id
    with ThreadPoolExecutor(4) as pool:
        reasons = list(pool.map(checkout.find_denial_reason, ["vercel --prod"] * 4))
    assert reasons.count(None) == 1
    assert request_approval(checkout, "vercel --prod") != approval_id


@pytest.mark.parametrize(
    ("command", "changed_files"),
    [
        (f"psql {PRODUCTION_URL} -f a.sql", {"a.sql": "insert into customers values (2);"}),
        (f"cat a.sql | psql {PRODUCTION_URL}", {"a.sql": "insert into customers values (2);"}),
        ("sh release.sh", {"release.sh": "make clean; vercel --prod"}),
        ("cat release.sh | sh", {"release.sh": "make clean; vercel --prod"}),
        ("npm run ship", {"package.json": '{"scripts": {"ship": "vercel --prod --force"}}'}),
        (f"supabase db push --project-ref {PRODUCTION_REF}", {MIGRATION_PATH: "create table notes ();"}),
        (f"cp a.sql {MIGRATION_PATH}; supabase db push --remote={PRODUCTION_REF}", {"a.sql": "select 1;"}),
        (f"supabase functions deploy a --remote={PRODUCTION_REF}", {"supabase/functions/a/index.ts": "2"}),
        ("vercel --prod", {".vercel/project.json": '{"projectId": "prj_other"}'}),
        ("git push origin main", {".git/refs/heads/main": "b" * 40}),
    ],
)
def test_an_approval_does_not_survive_a_change_of_what_would_run(checkout, person, command, changed_files):
    scripts = '{"scripts": {"ship": "vercel --prod"}}'
    checkout.write_files({"a.sql": INSERT, "release.sh": "vercel --prod", "package.json": scripts})
    approval = approve_command(checkout, person, command)
    checkout.write_files(changed_files)
    assert request_approval(checkout, command) != approval.id


def test_an_approval_is_bound_to_the_command_and_the_directory_but_not_to_a_log(checkout, person):
    command = "vercel --prod >> deploy.log; tail -5 dev.log"
    checkout.write_files({"dev.log": "1", "web/a": ""})
    approval = approve_command(checkout, person, command)
    assert request_approval(checkout, f"{command} -q") != approval.id
    root, checkout.directory = checkout.directory, checkout.directory / "web"
    assert request_approval(checkout, command) != approval.id
    checkout.directory = root
    checkout.write_files({"dev.log": "2", "deploy.log": "3"})
    assert checkout.get_label(command) == "allow"


def test_a_denial_reaches_the_agent_and_a_later_block_overrides_an_approval(checkout, person):
    ApprovalService(person).deny(request_approval(checkout, "vercel --prod"), "Not on Friday")
    assert "Not on Friday" in checkout.find_denial_reason("vercel --prod")
    approve_command(checkout, person, "vercel --prod")
    add_rule(person, "block", {"environment": "production"})
    assert checkout.get_label("vercel --prod") == "block"


@pytest.mark.parametrize(
    ("effect", "match", "command", "label"),
    [
        ("block", {"tool": "create_vercel_deployment"}, "vercel", "block"),
        ("block", {"tool": "query_supabase"}, f"psql {STAGING_URL} -c 'select 1'", "block"),
        ("block", {"provider": "railway", "capability": "deploy"}, "railway variables --set A=b", "block"),
        ("block", {"environment": "production"}, "gh pr merge 1", "block"),
        ("block", {"environment": "production"}, "git push origin staging feature/invoices", "allow"),
        ("block", {"environment": "production"}, f"psql $URL -c '{INSERT}'", "block"),
        ("approval_required", {"capability": "read"}, "stripe customers list", "approval_required"),
        ("approval_required", {"capability": "delete"}, "railway down", "approval_required"),
        ("allow", {"provider": "vercel", "live": True}, "vercel --prod", "allow"),
        ("allow", {"tool": "deploy", "live": True}, "vercel rollback", "approval_required"),
        ("allow", {"provider": "vercel", "live": True}, "vercel --prod --project other", "approval_required"),
    ],
)
def test_rules_apply_as_over_mcp(checkout, person, effect, match, command, label):
    add_rule(person, effect, match)
    assert checkout.get_label(command) == label


def test_a_block_in_config_yaml_applies_without_init(checkout):
    path = checkout.home / "config.yaml"
    policy = {"rules": [{"effect": "block", "match": {"provider": "railway"}}]}
    path.write_text(json.dumps(json.loads(path.read_text()) | {"policy": policy}))
    assert checkout.get_label("railway up") == "block"


def test_a_mapping_that_only_config_yaml_has_brings_its_block(checkout):
    environments = {"production": {"supabase": {"project_ref": "c" * 20}}}
    rules = [{"effect": "block", "match": {"project": "client", "capability": "write"}}]
    config = {"projects": {"client": {"environments": environments}}, "policy": {"rules": rules}}
    (checkout.home / "config.yaml").write_text(json.dumps(config))
    assert checkout.get_label(f"supabase db push --project-ref {'c' * 20}") == "block"


def test_a_resource_that_production_also_maps_has_productions_policy(checkout, person):
    production = Resolver(person).resolve_environment(None, "production")
    map_resource(person, production, "supabase", {"projectRef": STAGING_REF}, component="legacy")
    assert checkout.get_label("supabase db push") == "approval_required"


def test_an_agents_own_mapping_needs_a_person_once(checkout, person):
    agent, command = person.replace_principal(role=Role.AGENT), f"supabase db push --project-ref {'u' * 20}"
    staging = Resolver(person).resolve_environment(None, "staging")
    map_resource(agent, staging, "supabase", {"projectRef": "u" * 20}, component="extra")
    assert "no person has confirmed it" in approve_command(checkout, person, command).reason
    assert [checkout.get_label(command) for _ in range(2)] == ["allow", "allow"]


def test_a_destructive_migration_that_may_be_applied_already_needs_a_person(checkout):
    checkout.write_files({MIGRATION_PATH: "drop table customers;"})
    assert "Unless 20260102000000_notes.sql is applied" in checkout.find_denial_reason("supabase db push")


def test_only_provider_commands_are_recorded_and_none_as_a_success(checkout):
    for command in ("ls", "echo vercel --prod", "supabase start", "railway up", "railway down", "gh pr list"):
        checkout.find_denial_reason(command)
    entries = list_shell_entries(checkout)
    assert [(entry["details"]["command"], entry["policyDecision"], entry["result"]) for entry in entries] == [
        ("railway up", "allow", "unknown"),
        ("railway down", "block", "not_executed"),
        ("gh pr list", "allow", "unknown"),
    ]
    assert (entries[0]["environment"], entries[0]["agent"]) == ("staging", "claude-code")
    assert "offlocal did not run this command" in entries[0]["errorMessage"]


@pytest.mark.parametrize(
    "template",
    [
        "echo {} | vercel env add GREETING production",
        "vercel env add GREETING production --value {}",
        "vercel --prod --token {}",
        "supabase secrets set GREETING={}",
        "supabase db push -p {}",
        "railway variables --set GREETING={} -e production",
        "gh secret set GREETING --body {}",
        "curl https://api.stripe.com/v1/refunds -u {}: -d charge=ch_1",
        "curl -X POST https://api.vercel.com/v1/projects/prj_web/pause -H 'Authorization: Bearer {}'",
        "curl https://" + PRODUCTION_REF + ".supabase.co/rest/v1/a -H 'apikey: {}' -d 1",
        "psql postgresql://user:{}@db.example.com/crm -c 'drop table a'",
        "PGPASSWORD={} psql -h db.example.com -c 'select 1'",
        f"psql {PRODUCTION_URL} -c \"alter role app password '{{}}'\"",
        "echo {} | offlocal secret set GREETING",
    ],
)
def test_a_secret_in_a_command_is_in_no_answer_and_no_file(checkout, template):
    secret = "plainwordsonly"
    reason = checkout.find_denial_reason(template.format(secret))
    assert list_shell_entries(checkout)
    assert secret not in (reason or "")
    for path in checkout.home.rglob("*"):
        assert not path.is_file() or secret.encode() not in path.read_bytes(), path


def test_every_action_that_a_plugin_suggests_exists(person):
    paths = [
        path for path in Path(__file__).parents[3].glob("plugins/*/src/*/**/*.py") if "commands" in str(path)
    ]
    pattern = r'"([a-z]+_(?:github|railway|stripe|supabase|vercel)(?:_[a-z_]+)?)"'
    names = {name for path in paths for name in re.findall(pattern, path.read_text(encoding="utf-8"))}
    assert len(names) > 20
    assert names <= person.app.registry.tools.keys()
