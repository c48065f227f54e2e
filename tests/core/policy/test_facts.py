"""The facts that docs/policy.md lists, as each provider's tour declares them."""

import pytest

from offlocal.guard import planning
from tests.support.calls import load_remote_providers

EXPECTED_FACTS = {
    "github": dict.fromkeys(
        ["create_github_pull_request", "merge_github_pull_request", "dispatch_github_workflow"], "branch"
    ),
    "railway": dict.fromkeys(["set_railway_env_var", "delete_railway_env_var"], "variable"),
    "stripe": {
        f"create_stripe_{name}": "amount currency"
        for name in ("price", "refund", "payment_link", "subscription")
    },
    "supabase": {
        "query_supabase": "tables row_count",
        "apply_supabase_migration": "tables",
        "set_supabase_secret": "variable",
        "delete_supabase_secret": "variable",
    },
    "vercel": {
        "set_vercel_env_var": "variable",
        "delete_vercel_env_var": "variable",
        "create_vercel_deployment": "branch",
    },
}


@pytest.mark.parametrize("name", EXPECTED_FACTS)
def test_each_action_declares_its_facts(guarded, monkeypatch, name):
    declared_facts, evaluate_plan = set(), planning._evaluate_plan

    async def record_facts(call):
        declared_facts.update((call.request.tool, fact) for fact in call.plan.facts)
        return await evaluate_plan(call)

    monkeypatch.setattr(planning, "_evaluate_plan", record_facts)
    provider = load_remote_providers()[name]
    guarded(provider).tour(provider)
    assert {
        (action, fact) for action, facts in EXPECTED_FACTS[name].items() for fact in facts.split()
    } <= declared_facts


def test_a_refund_without_an_amount_is_decided_by_what_is_left(guarded):
    server = guarded(load_remote_providers()["stripe"])
    payments = server.data("list_stripe_payments", environment="staging")["payments"]
    payment = next(payment["id"] for payment in payments if payment["status"] == "succeeded")
    server.call(
        "set_policy_rule", effect="block", match={"tool": "create_stripe_refund"}, when="facts.amount > 1"
    )
    assert server.call("create_stripe_refund", environment="staging", payment=payment)["status"] == "blocked"
    assert (
        server.call("create_stripe_refund", environment="staging", payment=payment, amount=1)["status"]
        == "ok"
    )
