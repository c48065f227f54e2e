import json

import pytest

from offlocal.tools.listing import build_annotations, build_input_schema, list_advertised_tools
from scripts.tool_reference import REFERENCE_PATH, render_reference
from tests.support.stack import PROVIDERS

PUBLIC_SIGNATURES = {
    "apply_change_set": "E title steps on_failure? dry_run?",
    "get_change_set": "id",
    "plan_release": "P source target",
    "get_timeline": "E since? until?",
    "verify_deployment": "E provider? component? branch? paths?",
    "list_projects": "",
    "create_project": "name slug? description?",
    "select_project": "project",
    "add_environment": "P name kind?",
    "list_environments": "P",
    "get_project_context": "P environment?",
    "map_provider_resource": "E provider resource account? component?",
    "list_provider_mappings": "P",
    "get_provider_mapping": "E provider",
    "check_policy": "E provider capability live?",
    "list_policy_rules": "",
    "set_policy_rule": "effect match description? priority? expires_at?",
    "read_project_memory": "P environment? query? cursor?",
    "write_project_memory": "P environment? note tags?",
    "list_audit_log": "P environment? provider? limit?",
    "get_app_logs": "E provider? deployment_id? since? limit? level? query?",
    "get_latest_deployment_logs": "E provider?",
    "get_github_repo_context": "E",
    "get_github_repo_readme": "E",
    "list_github_repo_files": "E path?",
    "get_vercel_project_context": "E",
    "get_vercel_deployments": "E limit?",
    "get_vercel_deployment_status": "E deployment_id",
    "get_vercel_deployment_logs": "E deployment_id limit?",
    "get_vercel_logs": "E deployment_id? since? limit?",
    "set_vercel_env_var": "E key value? value_from? target?",
    "create_vercel_deployment": "E name? deployment_id? ref?",
    "get_railway_project_context": "E",
    "get_railway_deployments": "E limit?",
    "get_railway_logs": "E deployment_id? since? limit?",
    "create_railway_deployment": "E deployment_id?",
    "set_railway_env_var": "E key value? value_from? service_id? skip_deploys?",
    "list_supabase_projects": "E",
    "get_supabase_project_context": "E",
    "query_supabase": "E sql",
    "list_stripe_products": "E limit?",
    "create_stripe_product": "E name description?",
    "create_stripe_price": "E product currency unit_amount recurring_interval?",
    "discover_resources": "",
    "diagnose_environment": "E since?",
    "compare_environments": "P base other",
    "deploy": "E provider? wait?",
    "find_actions": "query",
    "perform_action": "P environment? action arguments? dry_run?",
}


def describe_tools(server):
    return {
        tool.name: {
            "description": tool.action.description,
            "inputSchema": build_input_schema(server.app.registry, tool),
            "annotations": build_annotations(tool),
        }
        for tool in list_advertised_tools(server.app)
    }


def measure_bytes(tools):
    return len(json.dumps([{"name": name, **tool} for name, tool in tools.items()], separators=(",", ":")))


def test_the_default_list_keeps_the_public_names_within_its_size(guarded):
    tools = describe_tools(guarded(*PROVIDERS))
    assert tools.keys() == PUBLIC_SIGNATURES.keys()
    assert measure_bytes(tools) <= 18_000
    for name, signature in PUBLIC_SIGNATURES.items():
        arguments = signature.replace("E", "P environment").replace("P", "project?").split()
        schema = tools[name]["inputSchema"]
        assert {argument.rstrip("?") for argument in arguments} <= schema["properties"].keys(), name
        assert {argument for argument in arguments if not argument.endswith("?")} == set(
            schema.get("required", [])
        ), name


def test_a_provider_is_listed_only_with_a_credential_under_some_account(guarded):
    tools = describe_tools(guarded(*PROVIDERS, sandbox=False, environ={"VERCEL_TOKEN__CLIENT_A": "made-up"}))
    assert {name for name in PUBLIC_SIGNATURES if name not in tools} == {
        name
        for name in PUBLIC_SIGNATURES
        if any(word in name for word in ("github", "railway", "stripe", "supabase"))
    }


def test_minimal_is_small_and_still_reaches_everything(guarded):
    server = guarded(*PROVIDERS, environ={"OFFLOCAL_TOOLS": "minimal"})
    tools = describe_tools(server)
    assert len(tools) <= 8
    assert measure_bytes(tools) <= 4000
    assert server.call("perform_action", action="add_environment", arguments={"name": "qa"})["status"] == "ok"


def test_annotations_follow_from_capability(guarded):
    tools = describe_tools(guarded(*PROVIDERS, environ={"OFFLOCAL_TOOLS": "all"}))
    assert tools["get_vercel_logs"]["annotations"] == {"readOnlyHint": True}
    assert tools["create_stripe_product"]["annotations"] == {"readOnlyHint": False, "destructiveHint": False}
    for name in ("query_supabase", "perform_action", "deploy", "delete_vercel_env_var"):
        assert tools[name]["annotations"] == {"readOnlyHint": False, "destructiveHint": True}


def test_the_reference_is_current():
    if REFERENCE_PATH.read_text(encoding="utf-8") != render_reference():
        pytest.fail("docs/tools.md is stale. Run: python -m scripts.tool_reference")
