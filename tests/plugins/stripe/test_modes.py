"""A call reaches the mapped mode of the mapped account, and nothing else."""

import pytest

from offlocal_stripe import provider
from tests.plugins.stripe.helpers import (
    CUSTOMER,
    PRICE,
    PRODUCT,
    build_error_response,
    build_key,
    call_staging,
    get_data,
    stub_response,
)

TEST, LIVE = "STRIPE_TEST_SECRET_KEY", "STRIPE_LIVE_SECRET_KEY"


@pytest.mark.parametrize(
    ("environment", "variable", "value", "cause"),
    [
        ("staging", TEST, build_key("sk", "live"), "a live-mode key"),
        ("staging", TEST, build_key("rk", "live", "x_test_" + "y" * 20), "a live-mode key"),
        ("production", LIVE, build_key("sk", "test"), "a test-mode key"),
        ("staging", TEST, build_key("pk", "test"), "no secret or restricted key"),
        ("staging", TEST, build_key("sk", "org"), "no secret or restricted key"),
        ("staging", TEST, f'"{build_key("sk", "test")}"', "no secret or restricted key"),
        ("staging", TEST, "", "is not set"),
        ("production", LIVE, "", "is not set"),
    ],
    ids=range(8),
)
def test_a_wrong_or_missing_key_is_rejected_before_anything_is_sent(
    guarded, environment, variable, value, cause
):
    server = guarded(provider, environ={variable: value})
    for tool, arguments in [("list_stripe_products", {}), ("create_stripe_product", {"name": "Pro"})]:
        reply = server.call(tool, environment=environment, **arguments)
        assert reply["status"] == "error"
        assert variable in reply["error"]
        assert cause in reply["error"]
        assert not value or value not in str(reply)
    assert not server.exchanges


@pytest.mark.parametrize("kind", ["sk", "rk", "rkcs"])
def test_secret_restricted_and_sandbox_keys_are_sent(guarded, kind):
    server = guarded(provider, environ={TEST: build_key(kind, "test")})
    call_staging(server, "list_stripe_products")
    assert server.exchanges[0][0].headers["authorization"] == f"Bearer {build_key(kind, 'test')}"


def test_a_named_account_never_uses_the_default_key(server):
    server.map("stripe", "qa", {"mode": "test"}, kind="staging", account="client-a")
    assert f"{TEST}__CLIENT_A" in server.call("list_stripe_products", environment="qa")["error"]
    assert not server.exchanges


def test_each_environment_changes_its_own_mode(server, state, live_state):
    get_data(server, "create_stripe_product", name="For staging")
    assert server.call("create_stripe_product", environment="production", name="Real")["status"] == (
        "approval_required"
    )
    assert len(server.changes) == 1
    server.approved("create_stripe_product", environment="production", name="Real")
    assert [item.objects["products"][0]["name"] for item in (state, live_state)] == ["For staging", "Real"]


def test_live_mode_needs_approval_whatever_the_environment_and_a_plain_allow_rule_say(server):
    server.map("stripe", "production", {"mode": "test"}, kind="production")
    server.map("stripe", "dev", {"mode": "live"}, kind="development")
    server.rule("allow", provider="stripe")
    assert server.call("create_stripe_product", environment="dev", name="x")["status"] == "approval_required"
    assert not server.changes


def test_an_agent_cannot_read_live_mode_through_a_mapping_of_its_own(server):
    server.map("stripe", "dev", {"mode": "live"}, kind="development", by_agent=True)
    assert server.call("list_stripe_customers", environment="dev")["status"] == "approval_required"
    assert not server.exchanges


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("create_stripe_price", {"product": "prod_live0001", "currency": "usd", "unit_amount": 1}),
        ("update_stripe_product", {"product": "prod_live0001", "active": False}),
        ("get_stripe_customer", {"customer": "cus_live0001"}),
        ("get_stripe_invoice", {"invoice": "in_live0001"}),
        ("create_stripe_subscription", {"customer": "cus_live0001", "price": PRICE}),
        ("create_stripe_subscription", {"customer": CUSTOMER, "price": "price_live0001"}),
        ("cancel_stripe_subscription", {"subscription": "sub_live0001"}),
        ("create_stripe_refund", {"payment": "pi_live0001"}),
        ("create_stripe_payment_link", {"price": "price_live0001"}),
    ],
)
def test_a_live_id_in_a_staging_call_is_blocked(server, tool, arguments):
    server.rule("allow", capability="delete")
    reply = call_staging(server, tool, **arguments)
    assert reply["status"] == "blocked"
    assert "belongs to live mode" in reply["reason"]
    assert not server.changes


def test_an_object_that_says_it_is_live_is_not_returned_to_staging(server, state):
    state.get_object("customers", CUSTOMER)["livemode"] = True
    assert call_staging(server, "get_stripe_customer", customer=CUSTOMER)["status"] == "blocked"


@pytest.mark.parametrize("invalid_id", ["../account", f"{PRODUCT}?expand[]=x", "a/b", ""])
def test_a_malformed_id_is_rejected(server, invalid_id):
    assert call_staging(server, "update_stripe_product", product=invalid_id, name="x")["status"] == "error"
    assert not server.exchanges


def test_a_key_of_another_account_than_the_mapped_one_is_rejected(server):
    server.map("stripe", "staging", {"mode": "test", "account_id": "acct_other"})
    for reply in (
        call_staging(server, "list_stripe_products"),
        call_staging(server, "create_stripe_product", name="x"),
    ):
        assert reply["status"] == "blocked"
        assert "acct_sandbox" in reply["reason"]
    assert {request.url.path for request, _ in server.exchanges} == {"/v1/account"}


def test_a_key_that_cannot_prove_the_mapped_account_is_rejected(server):
    server.map("stripe", "staging", {"mode": "test", "accountId": "acct_sandbox"})
    stub_response(server, "/v1/account", lambda: build_error_response(403))
    assert "cannot be checked" in call_staging(server, "list_stripe_products")["error"]


@pytest.mark.parametrize(
    ("production", "staging", "may_read_account", "status"),
    [
        (None, None, True, "approval_required"),
        ("acct_sandbox", None, True, "approval_required"),
        (None, "acct_sandbox", True, "approval_required"),
        ("acct_other", None, False, "approval_required"),
        ("acct_other", None, True, "ok"),
        ("acct_other", "acct_sandbox", True, "ok"),
    ],
)
def test_productions_policy_covers_each_spelling_of_its_account_and_mode(
    server, production, staging, may_read_account, status
):
    server.map("stripe", "production", {"mode": "test", "accountId": production}, kind="production")
    server.map("stripe", "staging", {"mode": "test", "accountId": staging})
    if not may_read_account:
        stub_response(server, "/v1/account", lambda: build_error_response(403))
    assert call_staging(server, "create_stripe_product", name="x")["status"] == status


def test_two_account_names_for_one_key_share_a_policy(guarded):
    server = guarded(
        provider, environ={TEST: build_key("sk", "test"), f"{TEST}__ALIAS": build_key("sk", "test")}
    )
    server.map("stripe", "production", {"mode": "test"}, kind="production")
    server.map("stripe", "staging", {"mode": "test"}, account="alias")
    assert call_staging(server, "create_stripe_product", name="x")["status"] == "approval_required"


def test_test_mode_shared_outside_production_needs_no_approval_and_no_extra_request(server):
    server.map("stripe", "dev", {"mode": "test"}, kind="development")
    get_data(server, "create_stripe_product", name="x")
    assert len(server.exchanges) == 1
