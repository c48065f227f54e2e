"""Context, logs and comparison."""

import httpx
import pytest

from offlocal.responses import encode_json
from tests.support.stack import PROVIDERS


def get_resources(context):
    return {entry["provider"]: entry for entry in context["environments"][0]["resources"]}


def test_the_context_says_what_is_there_and_what_may_be_done(server):
    waiting = server.call("create_vercel_deployment", environment="production")["approval_id"]
    context = server.call("get_project_context")["context"]
    staging, production = context["environments"]
    assert all(entry["live"] for entry in staging["resources"] + production["resources"])
    assert "vercel.deploy" in staging["allowed"]
    assert "vercel.deploy" in production["approval_required"]
    assert "supabase.destructive_sql" in staging["blocked"]
    assert context["pending_approvals"][0]["approval_id"] == waiting
    assert context["recent_audit"][0]["result"] == "not_executed"


def test_the_context_survives_a_missing_token_and_a_failing_provider(guarded):
    server = guarded(*PROVIDERS, environ={"STRIPE_TEST_SECRET_KEY": ""})
    server.intercept(lambda request: httpx.Response(401, json={}) if "github" in request.url.host else None)
    context = server.call("get_project_context", environment="staging")["context"]
    assert context["providers_to_connect"] == [
        {"provider": "stripe", "set_variable": "STRIPE_TEST_SECRET_KEY"}
    ]
    assert "GITHUB_TOKEN" in get_resources(context)["github"]["unread"]
    assert get_resources(context)["vercel"]["live"]


def test_logs_come_from_every_provider_with_vercel_first(server):
    reply = server.call("get_app_logs", environment="staging")
    assert [(entry["provider"], entry["status"]) for entry in reply["providers"]] == [
        ("vercel", "ok"),
        ("railway", "ok"),
        ("supabase", "ok"),
    ]
    assert server.call("get_latest_deployment_logs", environment="staging")["provider"] == "vercel"


def test_logs_are_filtered_by_level_and_text(server):
    server.parts["vercel"].faults["missing_variable"].plant()
    reply = server.call("get_app_logs", environment="staging", level="error", query="database_url")
    assert [len(entry["data"]["logs"]) for entry in reply["providers"]] == [1, 0, 0]


def test_one_refusal_hides_only_its_own_logs(server):
    server.rule("block", provider="vercel")
    reply = server.call("get_app_logs", environment="staging")
    assert [reply["status"], *(entry["status"] for entry in reply["providers"])] == [
        "ok",
        "blocked",
        "ok",
        "ok",
    ]
    assert server.call("get_app_logs", environment="staging", provider="vercel")["status"] == "blocked"


def test_components_are_all_covered_and_never_guessed(server):
    server.map("vercel", "staging", server.parts["vercel"].mappings["staging"], component="docs")
    parts = server.call("get_app_logs", environment="staging", provider="vercel")["providers"]
    assert [entry["component"] for entry in parts] == ["default", "docs"]
    latest = server.call("get_latest_deployment_logs", environment="staging")["providers"]
    assert [entry["component"] for entry in latest] == ["default", "docs"]
    assert "default, docs" in server.call("get_vercel_logs", environment="staging")["suggested_next_step"]


@pytest.mark.parametrize("limit", [1000, 2500])
@pytest.mark.parametrize("tool", ["get_app_logs", "get_project_context", "diagnose_environment"])
def test_replies_that_span_providers_keep_the_size_limit(guarded, tool, limit):
    server = guarded(*PROVIDERS, environ={"OFFLOCAL_MAX_RESULT_BYTES": str(limit)})
    server.parts["vercel"].faults["missing_variable"].plant()
    reply = server.call(tool, environment="staging")
    assert reply["status"] == "ok"
    assert len(encode_json(reply)) <= limit


def test_the_comparison_names_what_differs_and_no_value(server):
    server.data(
        "set_railway_env_var",
        environment="staging",
        key="ONLY_HERE",
        value="a hidden value",
        skip_deploys=True,
    )
    server.data("create_stripe_product", environment="staging", name="Trial plan")
    server.parts["supabase"].faults["unapplied_migration"].plant()
    reply = server.call("compare_environments", base="staging", other="production")
    differences = {(entry["provider"], entry["what"]): entry for entry in reply["differences"]}
    assert differences["railway", "variables"]["only_in_base"] == ["ONLY_HERE"]
    assert "Trial plan" in differences["stripe", "products"]["only_in_base"][0]
    assert len(differences["supabase", "migrations"]["only_in_other"]) == 1
    assert "vercel deployed commit" in reply["same"]
    assert "a hidden value" not in str(reply)


def test_what_could_not_be_read_is_not_called_the_same(server):
    server.rule("block", provider="vercel", environment="production")
    reply = server.call("compare_environments", base="staging", other="production")
    assert "vercel" not in str(reply["same"]) + str(reply["differences"])
    assert reply["unread"][0].startswith("vercel in production")


def test_the_context_names_the_login_of_each_account(server):
    resource = server.parts["vercel"].mappings["staging"]
    server.map("vercel", "staging", resource, account="client-a")
    server.map("vercel", "production", resource, account="client-b")
    context = server.call("get_project_context")["context"]
    unset = [entry["set_variable"] for entry in context["providers_to_connect"]]
    assert unset == ["VERCEL_TOKEN__CLIENT_A", "VERCEL_TOKEN__CLIENT_B"]
    for account in ("client-a", "client-b"):
        assert f"`offlocal login vercel --account {account}`" in str(context["next_steps"])


@pytest.mark.parametrize("tool", ["get_app_logs", "get_vercel_logs"])
def test_a_missing_environment_is_answered_with_the_names(server, tool):
    assert server.call(tool)["suggested_next_step"] == "Choose from: staging, production."
