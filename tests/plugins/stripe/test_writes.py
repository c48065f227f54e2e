import pytest

from tests.plugins.stripe.helpers import (
    CUSTOMER,
    PAYMENT,
    PRICE,
    PRODUCT,
    SUBSCRIPTION,
    build_error_response,
    call_staging,
    get_data,
    get_preview,
    parse_form,
    stub_response,
)


@pytest.mark.parametrize(
    ("currency", "expected"), [("USD", "19.00 USD"), ("jpy", "1900 JPY"), ("kwd", "1.900 KWD")]
)
def test_a_price_is_previewed_in_its_currency_and_sent_in_minor_units(server, currency, expected):
    arguments = {"product": PRODUCT, "currency": currency, "unit_amount": 1900, "recurring_interval": "year"}
    assert f"{expected} every year" in get_preview(server, "create_stripe_price", **arguments)
    assert get_data(server, "create_stripe_price", **arguments)["terms"] == f"{expected} every year"
    assert parse_form(server.changes[0]) == {
        "product": PRODUCT,
        "currency": currency.lower(),
        "unit_amount": "1900",
        "recurring[interval]": "year",
    }


@pytest.mark.parametrize(
    "invalid_arguments",
    [{"unit_amount": 19.99}, {"unit_amount": -1}, {"unit_amount": True}, {"currency": "dollars"}],
)
def test_a_malformed_price_is_rejected(server, invalid_arguments):
    reply = call_staging(
        server,
        "create_stripe_price",
        **{"product": PRODUCT, "currency": "usd", "unit_amount": 1} | invalid_arguments,
    )
    assert next(iter(invalid_arguments)) in reply["error"]
    assert not server.exchanges


def test_a_free_price_keeps_its_zero(server):
    assert (
        get_data(server, "create_stripe_price", product=PRODUCT, currency="usd", unit_amount=0)["unit_amount"]
        == 0
    )


def test_text_stays_text_and_empty_fields_are_omitted(server):
    name = "日本語 &active=false+[x]"
    assert get_data(server, "create_stripe_product", name=name, description="")["name"] == name
    assert parse_form(server.changes[0]) == {"name": name}


def test_archiving_sends_a_lower_case_boolean_and_nothing_else(server):
    assert get_data(server, "update_stripe_product", product=PRODUCT, active=False)["active"] is False
    assert parse_form(server.changes[0]) == {"active": "false"}


def test_a_refund_without_an_amount_names_what_is_left(server):
    assert "49.00 USD" in get_preview(server, "create_stripe_refund", payment=PAYMENT)
    get_data(server, "create_stripe_refund", payment=PAYMENT, amount=900)
    assert "from 1 to 4000" in str(call_staging(server, "create_stripe_refund", payment=PAYMENT, amount=4001))
    assert get_data(server, "create_stripe_refund", payment=PAYMENT)["amount"] == "40.00 USD"
    assert "0.00 USD is left" in call_staging(server, "create_stripe_refund", payment=PAYMENT)["error"]
    assert [parse_form(request)["amount"] for request in server.changes] == ["900", "4000"]
    assert get_data(server, "list_stripe_payments")["payments"][0]["refunded"] == "49.00 USD"


def test_a_refund_of_zero_is_not_a_full_refund(server):
    assert call_staging(server, "create_stripe_refund", payment=PAYMENT, amount=0)["status"] == "error"
    assert not server.changes


def test_an_approved_refund_does_not_cover_another_amount(server, live_state):
    refund = {"environment": "production", "payment": "pi_live0001"}
    live_state.objects["charges"][0]["amount_refunded"] = 4000
    server.approve(server.call("create_stripe_refund", **refund)["approval_id"])
    live_state.objects["charges"][0]["amount_refunded"] = 0
    assert server.call("create_stripe_refund", **refund)["status"] == "approval_required"
    assert not server.changes


@pytest.mark.parametrize(("payment", "reads"), [("pi_test0001", 3), ("pi_test0051", 3), ("pi_test0052", 1)])
def test_a_recent_payment_is_found_in_one_request_and_any_other_in_three(server, state, payment, reads):
    for _ in range(150):
        state.create_subscription({"customer": CUSTOMER, "items[0][price]": PRICE})
    assert get_data(server, "create_stripe_refund", payment=payment, amount=1)["payment"] == payment
    assert len(server.exchanges) - len(server.changes) == reads


def test_a_subscription_previews_its_total_and_says_when_it_charges(server):
    arguments = {"customer": CUSTOMER, "price": PRICE, "quantity": 3}
    preview = get_preview(server, "create_stripe_subscription", **arguments)
    assert "57.00 USD (3 x 19.00 USD) every month" in preview
    assert "starts at once" in preview
    assert "after a trial of 7 days" in get_preview(
        server, "create_stripe_subscription", **arguments, trial_days=7
    )
    assert get_data(server, "create_stripe_subscription", **arguments)["status"] == "active"
    assert parse_form(server.changes[0])["currency"] == "usd"


def test_a_failed_first_payment_has_a_warning(server):
    customer = get_data(server, "create_stripe_customer", name="No card")["id"]
    created = get_data(server, "create_stripe_subscription", customer=customer, price=PRICE)
    assert created["status"] == "incomplete"
    assert "not active" in created["warning"]
    (payment,) = get_data(server, "list_stripe_payments", customer=customer)["payments"]
    assert payment["failure"] == {"code": "card_declined"}
    assert "nothing to refund" in call_staging(server, "create_stripe_refund", payment=payment["id"])["error"]


@pytest.mark.parametrize(
    ("collection", "object_id", "fields", "cause"),
    [
        ("customers", CUSTOMER, {"deleted": True}, "was deleted"),
        ("prices", PRICE, {"recurring": None, "type": "one_time"}, "one-time price"),
        ("prices", PRICE, {"active": False}, "archived"),
        ("products", PRODUCT, {"active": False}, "archived"),
    ],
)
def test_a_subscription_that_cannot_work_is_not_sent(server, state, collection, object_id, fields, cause):
    state.get_object(collection, object_id).update(fields)
    assert (
        cause in call_staging(server, "create_stripe_subscription", customer=CUSTOMER, price=PRICE)["error"]
    )
    assert not server.changes


def test_cancelling_is_blocked_by_default_and_says_that_it_is_immediate(server):
    assert (
        call_staging(server, "cancel_stripe_subscription", subscription=SUBSCRIPTION)["status"] == "blocked"
    )
    server.rule("allow", capability="delete")
    preview = get_preview(server, "cancel_stripe_subscription", subscription=SUBSCRIPTION)
    assert "49.00 USD every month" in preview
    assert "It ends now" in preview
    assert get_data(server, "cancel_stripe_subscription", subscription=SUBSCRIPTION)["status"] == "canceled"
    assert (
        "already ended"
        in call_staging(server, "cancel_stripe_subscription", subscription=SUBSCRIPTION)["error"]
    )
    assert get_data(server, "list_stripe_subscriptions")["subscriptions"][0]["status"] == "canceled"
    assert server.exchanges[-1][0].url.params["status"] == "all"


def test_a_change_does_not_need_the_right_to_read_a_name(server):
    stub_response(server, f"/v1/products/{PRODUCT}", lambda: build_error_response(403))
    stub_response(server, f"/v1/customers/{CUSTOMER}", lambda: build_error_response(403))
    assert get_data(server, "create_stripe_price", product=PRODUCT, currency="usd", unit_amount=1)["id"]
    assert (
        get_data(server, "create_stripe_subscription", customer=CUSTOMER, price=PRICE)["status"] == "active"
    )


def test_a_price_for_a_missing_product_fails_before_approval(server):
    price = {"product": "prod_absent", "currency": "usd", "unit_amount": 1}
    assert "No such product" in server.call("create_stripe_price", environment="production", **price)["error"]


def test_a_preview_reports_an_unknown_refunded_amount(server, state):
    del state.objects["charges"][0]["amount_refunded"]
    assert "an unknown amount" in get_preview(server, "create_stripe_refund", payment=PAYMENT)


@pytest.mark.parametrize("status", [403, 404])
def test_a_write_runs_after_failed_lookups_that_its_preview_reports(server, status):
    for path in ("prices", "payment_intents", f"products/{PRODUCT}"):
        stub_response(server, f"/v1/{path}", lambda: build_error_response(status, code="resource_missing"))
    assert "does not show" in get_preview(server, "create_stripe_payment_link", price=PRICE)
    assert "currency unknown" in get_preview(server, "create_stripe_refund", payment=PAYMENT, amount=5)
    assert (
        "what is left of it is unknown"
        in call_staging(server, "create_stripe_refund", payment=PAYMENT)["error"]
    )
    assert get_data(server, "create_stripe_refund", payment=PAYMENT, amount=5)["amount"] == "0.05 USD"
    assert (
        get_data(server, "create_stripe_subscription", customer=CUSTOMER, price=PRICE)["status"] == "active"
    )
    assert get_data(server, "create_stripe_price", product=PRODUCT, currency="usd", unit_amount=1)["id"]
