"""Lookup keys, release planning, webhook endpoints and the end of a subscription."""

import pytest

from offlocal.plugin import StepResult
from tests.plugins.stripe.helpers import PRICE, PRODUCT, SUBSCRIPTION, call_staging, get_data

ENDPOINT = {"url": "https://crm.example.com/hooks", "enabled_events": ["invoice.paid", "charge.failed"]}


@pytest.fixture
def passwords(server):
    return server.app.credentials.keyring.backend.passwords


def plan_release(server):
    source = server.hook("stripe", "offlocal_export_state", "staging")
    return server.hook("stripe", "offlocal_plan_release", "production", source=source)


def create_price(server, product, lookup_key, **arguments):
    arguments = {"currency": "usd", "unit_amount": 900, **arguments}
    return get_data(server, "create_stripe_price", product=product, lookup_key=lookup_key, **arguments)


def test_a_new_product_and_its_prices_are_released_with_one_approval(server):
    product = get_data(server, "create_stripe_product", name="Invoices")["id"]
    create_price(server, product, "quarterly", recurring_interval="month", interval_count=3)
    create_price(server, product, "once")
    assert [step.arguments.get("product") for step in plan_release(server).steps] == [
        None,
        *[StepResult(0, "id")] * 2,
    ]
    change_set = server.call("plan_release", source="staging", target="production")["change_set"]
    assert server.approved("apply_change_set", **change_set)["change_set"]["state"] == "succeeded"
    (price,) = server.data("list_stripe_prices", environment="production", lookup_key="quarterly")["prices"]
    assert (price["product_name"], price["terms"]) == ("Invoices", "9.00 USD every 3 months")
    plan = plan_release(server)
    assert (plan.steps, plan.manual_steps) == ([], [])


@pytest.mark.parametrize(
    ("currency", "unit_amount", "expected"),
    [
        ("usd", 900, {"amount": "9.00 USD"}),
        ("JPY", "900", {"amount": "900 JPY"}),
        ("${steps.1.currency}", 900, {"unit_amount": 900}),
    ],
)
def test_a_price_for_a_referenced_product_previews_a_formatted_amount(
    server, currency, unit_amount, expected
):
    arguments = {"product": "${steps.1.id}", "currency": currency, "unit_amount": unit_amount}
    steps = [
        {"action": "create_stripe_product", "arguments": {"name": "Invoices"}},
        {"action": "create_stripe_price", "arguments": arguments},
    ]
    reply = server.call("apply_change_set", environment="production", title="Invoices", steps=steps)
    preview = server.preview(reply["approval_id"])["step 2"]
    assert {name: preview[name] for name in ("amount", "unit_amount") if name in preview} == expected
    assert preview["product"] == "${steps.1.id}"


def test_a_changed_amount_moves_the_key_within_the_product_that_holds_it(server, state, live_state):
    live_state.get_object("prices", "price_live0001")["lookup_key"] = "starter"
    live_state.get_object("products", "prod_live0001")["name"] = "Renamed"
    state.get_object("prices", PRICE)["lookup_key"] = "starter"
    assert plan_release(server).steps == []
    state.get_object("prices", PRICE)["unit_amount"] = 2400
    (step,) = plan_release(server).steps
    assert (step.arguments["product"], step.arguments["transfer_lookup_key"]) == ("prod_live0001", True)


@pytest.mark.parametrize(
    "difference",
    [
        {"unit_amount": 1},
        {"lookup_key": "a", "unit_amount": None, "billing_scheme": "tiered"},
        {"lookup_key": "a", "recurring": {"interval": "month", "usage_type": "metered"}},
        {"lookup_key": "a", "currency_options": {"usd": {}, "eur": {}}},
    ],
)
def test_a_price_that_cannot_be_matched_or_copied_is_a_manual_step(server, state, difference):
    state.get_object("prices", PRICE).update(difference)
    plan = plan_release(server)
    assert plan.steps == []
    assert "Acme CRM Starter" in plan.manual_steps[0]


def test_a_lookup_key_moves_only_on_request(server, state):
    first_id = create_price(server, PRODUCT, "starter")["id"]
    reply = call_staging(
        server, "create_stripe_price", product=PRODUCT, currency="usd", unit_amount=1, lookup_key="starter"
    )
    assert first_id in reply["error"]
    assert create_price(server, PRODUCT, "starter", transfer_lookup_key=True)["lookup_key"] == "starter"
    assert state.get_object("prices", first_id)["lookup_key"] is None


def test_the_signing_secret_reaches_only_the_keyring(server, state, passwords):
    endpoint = get_data(server, "create_stripe_webhook_endpoint", **ENDPOINT)
    secret = state.get_signing_secret(endpoint["id"])
    assert (endpoint["value_from"], list(passwords.values())) == ("STRIPE_WEBHOOK_SECRET", [secret])
    assert secret not in str([endpoint, server.audit()])
    assert "already" in call_staging(server, "create_stripe_webhook_endpoint", **ENDPOINT)["error"]
    assert len(server.changes) == 1


def test_no_endpoint_is_created_if_its_secret_cannot_be_stored(server, monkeypatch):
    monkeypatch.setattr(server.app.credentials.keyring.backend, "set_password", lambda *_: None)
    assert "keyring" in call_staging(server, "create_stripe_webhook_endpoint", **ENDPOINT)["error"]
    assert not server.changes


@pytest.mark.parametrize(
    "url",
    [
        "http://crm.example.com",
        "https://a@crm.example.com",
        "https://a.example.com/?k=[REDACTED]",
        "https://a b",
    ],
)
def test_an_invalid_endpoint_url_is_rejected(server, url):
    assert (
        call_staging(server, "update_stripe_webhook_endpoint", endpoint="we_test0001", url=url)["status"]
        == "error"
    )
    assert not server.changes


def test_an_update_shows_the_event_types_that_it_removes(server):
    reply = server.call(
        "update_stripe_webhook_endpoint",
        environment="production",
        endpoint="we_live0001",
        enabled_events=["charge.failed"],
    )
    assert "no longer subscribed to invoice.paid" in str(server.preview(reply["approval_id"]))


def test_a_cancellation_at_period_end_can_be_withdrawn(server):
    ending = get_data(
        server, "update_stripe_subscription", subscription=SUBSCRIPTION, cancel_at_period_end=True
    )
    assert (ending["status"], ending["cancel_at"]) == ("active", ending["current_period_end"])
    assert "cancel_at" not in get_data(
        server, "update_stripe_subscription", subscription=SUBSCRIPTION, cancel_at_period_end=False
    )


def test_checkout_sessions_are_filtered_and_omit_the_email_address(server):
    (checkout_session,) = get_data(server, "list_stripe_checkout_sessions", subscription=SUBSCRIPTION)[
        "checkout_sessions"
    ]
    assert checkout_session["amount_total"] == "49.00 USD"
    assert "@" not in str(checkout_session)
    assert get_data(server, "list_stripe_checkout_sessions", status="open")["checkout_sessions"] == []
