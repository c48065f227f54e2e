import pytest

from offlocal_stripe import provider
from tests.plugins.stripe.helpers import CUSTOMER, INVOICE, build_key, get_data


@pytest.mark.parametrize(
    ("limit", "description"), [(7, "short"), (100, "A long one. " * 100)], ids=["limit", "size"]
)
def test_paging_skips_and_repeats_nothing(server, state, limit, description):
    for number in range(30):
        state.create_product({"name": f"Plan {number}", "description": description})
    pages = [get_data(server, "list_stripe_products", limit=limit)]
    while cursor := pages[-1].get("next_cursor"):
        pages.append(get_data(server, "list_stripe_products", limit=limit, cursor=cursor))
    assert len(pages) > 1
    assert [item["id"] for page in pages for item in page["products"]] == [
        item["id"] for item in state.objects["products"]
    ]


def test_no_reply_contains_client_secrets_invoice_links_or_contact_details(server, state):
    state.get_object("customers", CUSTOMER).update(phone="+15550100", address={"line1": "1 Private Road"})
    state.get_object("invoices", INVOICE).update(
        customer_email="billing@example.com", invoice_pdf="https://x/private"
    )
    payment = state.objects["payment_intents"][0]
    payment["last_payment_error"] = {"type": "card_error", "payment_intent": dict(payment)}
    state.add_event("payment_intent.created", payment)
    replies = str([server.tour(provider), get_data(server, "get_stripe_invoice", invoice=INVOICE)])
    response_text = "".join(response.text for _, response in server.exchanges)
    for private in ("_secret_", "/private", "billing@example.com", "+15550100", "Private Road"):
        assert private in response_text
        assert private not in replies


def test_a_webhook_url_loses_its_password_and_query(server, state):
    state.objects["webhook_endpoints"][0]["url"] = "https://bob:pw@app.example.com/hook?bypass=letmein#x"
    (endpoint,) = get_data(server, "list_stripe_webhook_endpoints")["webhook_endpoints"]
    assert endpoint["url"] == "https://app.example.com/hook?[REDACTED]"


def test_a_key_pasted_into_a_description_is_masked(server, state):
    state.objects["products"][0]["description"] = f"uses {build_key('sk', 'live')}"
    assert get_data(server, "list_stripe_products")["products"][0]["description"] == "uses [REDACTED]"


def test_a_customer_is_found_by_email(server, state):
    state.create_customer({"email": "a+b@example.com"})
    customers = get_data(server, "list_stripe_customers", email="a+b@example.com")["customers"]
    assert [item["id"] for item in customers] == ["cus_test0002"]


def test_an_invoice_says_when_it_has_more_lines(server, state):
    assert "limitation" not in get_data(server, "get_stripe_invoice", invoice=INVOICE)
    state.get_object("invoices", INVOICE)["lines"]["has_more"] = True
    assert "Only the first" in get_data(server, "get_stripe_invoice", invoice=INVOICE)["limitation"]


def test_an_amount_is_never_shown_in_a_currency_that_is_not_billed(server, state):
    state.objects["subscriptions"][0]["currency"] = "jpy"
    assert (
        get_data(server, "list_stripe_subscriptions")["subscriptions"][0]["items"][0]["terms"]
        == "billed in JPY"
    )
