"""The five fields that moved in 2025-03-31.basil, and scheduled changes to subscriptions."""

import pytest
from starlette.testclient import TestClient

from offlocal_stripe.declaration import API_VERSION
from tests.plugins.stripe.helpers import (
    CUSTOMER,
    INVOICE,
    PAYMENT,
    PRICE,
    SUBSCRIPTION,
    build_error_response,
    get_data,
    stub_response,
)
from tests.support.contracts import load_contract

JANUARY_10 = 1_768_003_200


def test_an_invoice_has_its_subscription_payment_and_line_price(server):
    invoice = get_data(server, "get_stripe_invoice", invoice=INVOICE)
    (listed_invoice,) = get_data(server, "list_stripe_invoices")["invoices"]
    for summary in (invoice, listed_invoice):
        assert (summary["subscription"], summary["payment"]) == (SUBSCRIPTION, PAYMENT)
    assert invoice["lines"][0]["price"] == "price_test0002"


def test_the_paid_payment_of_an_invoice_comes_before_a_cancelled_one(server, state):
    payment = {"type": "payment_intent", "payment_intent": "pi_cancelled"}
    state.add("invoice_payment", invoice=INVOICE, payment=payment, status="canceled")
    invoice = get_data(server, "get_stripe_invoice", invoice=INVOICE)
    assert (invoice["payment"], invoice["payments"]) == (PAYMENT, [PAYMENT, "pi_cancelled"])


@pytest.mark.parametrize(("newer_count", "request_count"), [(0, 2), (120, 3)])
def test_a_payment_has_its_invoice(server, state, newer_count, request_count):
    other_customer = state.create_customer({"payment_method": "pm_card_visa"})["id"]
    for _ in range(newer_count):
        state.create_subscription({"customer": other_customer, "items[0][price]": PRICE})
    (payment,) = get_data(server, "list_stripe_payments", customer=CUSTOMER)["payments"]
    assert (payment["invoice"], len(server.exchanges)) == (INVOICE, request_count)
    for request, _ in server.exchanges:
        load_contract("stripe").assert_valid_request(request)


def test_payments_are_listed_without_permission_to_read_invoices(server):
    stub_response(server, "/v1/invoice_payments", lambda: build_error_response(403))
    result = get_data(server, "list_stripe_payments")
    assert result["payments"][0]["id"] == PAYMENT
    assert "invoice" in result["limitation"]


def test_a_subscription_renews_at_the_earliest_period_end_of_its_items(server, state):
    items = state.get_object("subscriptions", SUBSCRIPTION)["items"]["data"]
    items.append(items[0] | {"current_period_end": JANUARY_10})
    subscription = get_data(server, "get_stripe_subscription", subscription=SUBSCRIPTION)
    assert subscription["current_period_end"].startswith("2026-01-10T")
    assert not {"cancel_at", "pause_collection"} & set(subscription)


def test_a_scheduled_cancellation_and_a_pause_are_shown(server, state):
    pause = {"behavior": "void", "resumes_at": JANUARY_10}
    state.get_object("subscriptions", SUBSCRIPTION).update(cancel_at=JANUARY_10, pause_collection=pause)
    (subscription,) = get_data(server, "list_stripe_subscriptions")["subscriptions"]
    assert subscription["cancel_at"].startswith("2026-01-10T")
    assert subscription["pause_collection"] == {"behavior": "void", "resumes_at": subscription["cancel_at"]}


@pytest.mark.parametrize(("version", "has_old_fields"), [("2023-08-16", True), (API_VERSION, False)])
def test_the_sandbox_returns_the_fields_of_the_requested_version(server, version, has_old_fields):
    part = server.parts["stripe"]
    key = part.credentials["STRIPE_TEST_SECRET_KEY"]
    client = TestClient(part.app, headers={"Authorization": f"Bearer {key}", "Stripe-Version": version})
    invoice, payment, subscription = (
        client.get(f"/v1/{collection}").json()["data"][0]
        for collection in ("invoices", "payment_intents", "subscriptions")
    )
    old_fields = [
        "subscription" in invoice,
        "payment_intent" in invoice,
        "price" in invoice["lines"]["data"][0],
        "invoice" in payment,
        "current_period_end" in subscription,
    ]
    assert old_fields == [has_old_fields] * 5
    assert ("parent" in invoice) is not has_old_fields
