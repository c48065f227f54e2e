"""Flows against the emulator. Its responses violate the API description, so only requests are checked."""

import pytest

from offlocal_stripe import provider
from tests.plugins.stripe.helpers import build_key, call_staging, get_data
from tests.support.contracts import load_contract


@pytest.fixture
def server(guarded, emulator):
    environ = {
        "OFFLOCAL_STRIPE_API_URL": emulator.url("stripe"),
        "STRIPE_TEST_SECRET_KEY": build_key("sk", "test"),
    }
    server = guarded(provider, environ=environ, sandbox=False)
    server.map("stripe", "staging", {"mode": "test"})
    return server


def test_a_product_and_its_price_can_be_read_back(server):
    product = get_data(server, "create_stripe_product", name="Café & 日本語", description="a=b")["id"]
    price = get_data(server, "create_stripe_price", product=product, currency="JPY", unit_amount=500)
    products_by_id = {
        item["id"]: item for item in get_data(server, "list_stripe_products", limit=100)["products"]
    }
    assert (products_by_id[product]["name"], products_by_id[product]["description"]) == (
        "Café & 日本語",
        "a=b",
    )
    (listed_price,) = get_data(server, "list_stripe_prices", product=product)["prices"]
    assert (listed_price["id"], listed_price["terms"]) == (price["id"], "500 JPY once")


def test_customers_are_paged_to_the_end(server):
    email = "paging@example.com"
    created = {
        get_data(server, "create_stripe_customer", name=f"Shop {n}", email=email)["id"] for n in range(3)
    }
    first = get_data(server, "list_stripe_customers", email=email, limit=2)
    rest = get_data(server, "list_stripe_customers", email=email, limit=2, cursor=first["next_cursor"])
    assert sorted(item["id"] for item in first["customers"] + rest["customers"]) == sorted(created)
    assert "next_cursor" not in rest


def test_a_price_for_an_unknown_product_names_the_cause(server):
    reply = call_staging(server, "create_stripe_price", product="prod_absent", currency="usd", unit_amount=1)
    assert "No such product" in reply["error"]


def test_requests_over_the_network_match_the_api_description(server):
    product = get_data(server, "create_stripe_product", name="Checked")["id"]
    get_data(
        server,
        "create_stripe_price",
        product=product,
        currency="usd",
        unit_amount=1,
        recurring_interval="day",
    )
    get_data(server, "list_stripe_payments")
    assert len(server.exchanges) == 4
    for request, _ in server.exchanges:
        load_contract("stripe").assert_valid_request(request)
