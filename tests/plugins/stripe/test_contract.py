import json
import subprocess
import sys
from datetime import timedelta

import httpx
import pytest

from offlocal.plugin import now
from offlocal.testing import Conformance
from offlocal_stripe import provider
from offlocal_stripe.catalog import summarize_price, summarize_product
from offlocal_stripe.customers import summarize_customer
from offlocal_stripe.invoices import summarize_invoice
from offlocal_stripe.payments import summarize_payment, summarize_refund
from offlocal_stripe.subscriptions import summarize_subscription
from offlocal_stripe.webhooks import summarize_endpoint, summarize_event
from tests.plugins.stripe.helpers import CUSTOMER, INVOICE, PRICE, PRODUCT, call_staging, get_data
from tests.support.contracts import load_contract
from tests.support.sparse import run_tour_with_fields, run_tour_with_minimal_responses


class TestConformance(Conformance):
    provider = provider


def test_requests_and_sandbox_responses_match_the_api_description(server):
    stripe = load_contract("stripe")
    server.tour(provider)
    get_data(
        server, "list_stripe_events", type="invoice.*", undelivered=True, since="1h", cursor="evt_test0001"
    )
    get_data(server, "list_stripe_payments", customer=CUSTOMER, since="1h")
    get_data(server, "list_stripe_prices", product=PRODUCT, active=False)
    get_data(server, "list_stripe_customers", email="billing@example.com")
    get_data(server, "list_stripe_invoices", subscription="sub_test0001", status="open")
    get_data(server, "update_stripe_product", product="prod_test0002", name="Old", active=False)
    get_data(server, "create_stripe_subscription", customer=CUSTOMER, price=PRICE, trial_days=7)
    call_staging(server, "get_stripe_customer", customer="cus_absent")
    server.hook("stripe", "offlocal_check_health", "production", since=now())
    server.parts["stripe"].faults["webhook_failing"].plant()
    for hook in ("offlocal_check_health", "offlocal_list_events"):
        server.hook("stripe", hook, "staging", since=now() - timedelta(hours=1))
    server.hook("stripe", "offlocal_export_state", "staging")
    options = {
        "lookup_key": "a",
        "transfer_lookup_key": True,
        "recurring_interval": "month",
        "interval_count": 3,
    }
    get_data(server, "create_stripe_price", product=PRODUCT, currency="usd", unit_amount=1, **options)
    for inventory in provider.spec.inventories:
        server.hook("stripe", "offlocal_list_names", "staging", inventory=inventory)
    assert len(server.exchanges) > len(provider.spec.actions)
    for request, response in server.exchanges:
        stripe.assert_valid_request(request)
        stripe.assert_valid_response(request, response)
        assert request.headers["stripe-version"] == "2026-12-16.endive"
        assert not {"stripe-account", "stripe-context"} & set(request.headers)


def test_every_change_has_an_idempotency_key_of_its_own(server):
    server.tour(provider)
    keys = {request.headers["idempotency-key"] for request in server.changes}
    assert len(keys) == len(server.changes) == sum(not item.read_only for item in provider.spec.actions)


@pytest.mark.parametrize(
    ("operation", "summarize"),
    [
        ("GET /v1/products", summarize_product),
        ("GET /v1/prices", summarize_price),
        ("GET /v1/customers/{customer}", summarize_customer),
        ("GET /v1/subscriptions", summarize_subscription),
        ("GET /v1/invoices", summarize_invoice),
        ("GET /v1/payment_intents", summarize_payment),
        ("POST /v1/refunds", summarize_refund),
        ("GET /v1/events", summarize_event),
        ("GET /v1/webhook_endpoints", summarize_endpoint),
    ],
)
def test_stripes_own_examples_are_read_in_old_and_new_versions(operation, summarize):
    examples = load_contract("stripe").get_examples(operation)
    assert len({example["fixture_set"] for example in examples}) == 2
    for example in examples:
        source = example.get("body") or example["list_item"]
        summary = summarize(source)
        assert (summary["id"], summary.get("status")) == (source["id"], source.get("status"))
        assert len(summary) > 1
        for private in ("client_secret", "secret", "hosted_invoice_url", "invoice_pdf", "email", "phone"):
            assert private not in json.dumps(summary)


@pytest.mark.parametrize("version", [0, 1])
def test_stripes_own_account_balance_and_invoice_are_read(server, version):
    examples = {
        path: load_contract("stripe").get_examples(f"GET {operation}")[version]["body"]
        for path, operation in [
            ("/v1/account", "/v1/account"),
            ("/v1/balance", "/v1/balance"),
            (f"/v1/invoices/{INVOICE}", "/v1/invoices/{invoice}"),
        ]
    }
    server.intercept(lambda request: httpx.Response(200, json=examples[request.url.path]))
    account, balance, invoice = examples.values()
    assert server.hook("stripe", "offlocal_describe_resource", "staging")["id"] == account["id"]
    assert len(get_data(server, "get_stripe_balance")["available"]) == len(balance["available"])
    assert len(get_data(server, "get_stripe_invoice", invoice=INVOICE)["lines"]) == len(
        invoice["lines"]["data"]
    )


def test_importing_the_plugin_loads_no_http_library():
    code = "import sys, offlocal_stripe; print(sorted({'httpx', 'starlette'} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], encoding="utf-8").strip() == "[]"


@pytest.mark.parametrize("nulls", [False, True])
def test_the_tour_works_on_minimal_valid_responses(guarded, nulls):
    replies = run_tour_with_minimal_responses(guarded, provider, nulls=nulls)
    assert replies["create_stripe_refund"]["amount"] == "5.00 USD"
    assert replies["create_stripe_price"]["terms"] == "an unstated amount of USD, recurring"


def test_the_tour_works_on_responses_with_only_essential_fields(guarded):
    replies = run_tour_with_fields(guarded, provider, "data id name url amount currency unit_amount")
    assert replies["create_stripe_price"]["unit_amount"] == 19900
    assert replies["create_stripe_refund"]["amount"] == "5.00 USD"
    assert replies["list_stripe_products"]["products"][0]["name"]
