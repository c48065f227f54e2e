import pytest

from tests.support.stack import PROVIDERS

# Model-labelled: a request, and the actions of which one must be among the first three.
REQUESTS = {
    "undo the last release": "rollback_vercel_deployment rollback_railway_deployment",
    "why did CI fail": "get_github_job_log",
    "revert production to the previous version": "rollback_vercel_deployment rollback_railway_deployment",
    "run the flaky tests again": "rerun_github_failed_jobs",
    "open a PR": "create_github_pull_request",
    "what pull requests are open": "list_github_pull_requests",
    "file a bug": "create_github_issue",
    "reply on the issue": "create_github_comment",
    "read package.json": "get_github_file",
    "what changed between two commits": "compare_github_commits",
    "trigger a workflow": "dispatch_github_workflow",
    "give the customer their money back": "create_stripe_refund",
    "how much money do we have": "get_stripe_balance",
    "end a user's subscription": "cancel_stripe_subscription",
    "unpaid invoices": "list_stripe_invoices",
    "make a checkout link": "create_stripe_payment_link",
    "are webhooks being delivered": "list_stripe_events list_stripe_webhook_endpoints",
    "find a customer by email": "list_stripe_customers",
    "add a column to a table": "apply_supabase_migration",
    "what tables are in the database": "list_supabase_tables",
    "generate typescript types": "get_supabase_types",
    "check for security problems like missing RLS": "list_supabase_advisors",
    "count the users": "query_supabase",
    "list edge functions": "list_supabase_functions",
    "which env vars are set": "list_vercel_env_vars list_railway_env_vars",
    "remove an environment variable": "delete_vercel_env_var delete_railway_env_var",
    "stop the running build": "cancel_vercel_deployment",
    "promote the preview to production": "promote_vercel_deployment",
    "reboot the api service": "restart_railway_deployment",
    "show requests that returned 500": "get_railway_http_logs",
    "what is the site's domain": "list_vercel_domains list_railway_domains",
    "deploy my local files": "upload_vercel_deployment",
    "why is staging broken": "diagnose_environment",
    "who changed that": "list_audit_log",
}


@pytest.fixture
def server(guarded):
    return guarded(*PROVIDERS)


def test_plain_requests_find_their_action_in_the_first_three(server):
    matches_by_query = {
        query: [match["action"] for match in server.call("find_actions", query=query)["actions"][:3]]
        for query in REQUESTS
    }
    assert {
        query: names
        for query, names in matches_by_query.items()
        if not set(names) & set(REQUESTS[query].split())
    } == {}


def test_an_action_is_found_by_name_with_its_schema(server):
    first = server.call("find_actions", query="create_stripe_refund")["actions"][0]
    assert (first["action"], first["capability"]) == ("create_stripe_refund", "write")
    assert "environment" in first["schema"]["required"]
    assert server.call("find_actions", query="xylophone")["actions"] == []


def test_perform_action_passes_the_same_guard(server):
    def perform_action(environment, action, arguments=None):
        return server.call("perform_action", environment=environment, action=action, arguments=arguments)

    assert perform_action("staging", "list_vercel_env_vars")["status"] == "ok"
    assert perform_action("production", "create_vercel_deployment")["status"] == "approval_required"
    assert (
        perform_action("staging", "delete_vercel_env_var", '{"key": "DATABASE_URL"}')["status"] == "blocked"
    )
    assert (
        "twice"
        in perform_action("staging", "create_vercel_deployment", {"environment": "production"})["error"]
    )
    assert (
        "create_vercel_deployment" in perform_action("staging", "create_vercel_deploy")["suggested_next_step"]
    )
    assert perform_action("staging", "perform_action")["status"] == "error"
    assert not server.changes


def test_a_dry_run_gives_decision_target_and_preview_and_changes_nothing(server):
    arguments = {"key": "API_KEY", "value": "a value that must stay hidden"}
    response = server.call(
        "perform_action",
        environment="production",
        action="set_railway_env_var",
        arguments=arguments,
        dry_run=True,
    )
    assert (response["status"], response["policy_decision"], response["executed"]) == (
        "ok",
        "approval_required",
        False,
    )
    assert response["data"]["resource"] == server.parts["railway"].mappings["production"]
    assert "deploy" in " ".join(response["data"]["preview"]["side_effects"]).lower()
    assert arguments["value"] not in str(response)
    assert not server.changes
    assert "pending_approvals" not in server.call("get_project_context")["context"]


def test_a_core_change_is_not_made_under_dry_run(server):
    response = server.call("perform_action", action="add_environment", arguments={"name": "qa"}, dry_run=True)
    assert response["status"] == "error"
    assert len(server.call("list_environments")["environments"]) == 2


def test_the_same_action_of_each_provider_is_still_found(server):
    names = {
        match["action"] for match in server.call("find_actions", query="undo the last release")["actions"]
    }
    assert {"rollback_vercel_deployment", "rollback_railway_deployment"} <= names
