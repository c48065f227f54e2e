import httpx
import pytest

from offlocal_stripe import provider
from tests.plugins.stripe.helpers import (
    build_error_response,
    build_key,
    call_staging,
    get_data,
    stub_response,
)

PRODUCTS = "/v1/products"


@pytest.mark.parametrize(
    ("respond", "expected_text", "attempt_count"),
    [
        (lambda: build_error_response(401), "STRIPE_TEST_SECRET_KEY", 1),
        (lambda: build_error_response(403, "Needs rak_product_read"), "rak_product_read", 1),
        (
            lambda: build_error_response(404, headers={"Request-Id": "req_1"}, param="id"),
            "param id, request req_1",
            1,
        ),
        (lambda: build_error_response(402, decline_code="expired_card"), "another payment method", 1),
        (lambda: build_error_response(429, headers={"Retry-After": "3600"}), "3600 seconds", 1),
        (lambda: build_error_response(500), "server error", 3),
        (lambda: build_error_response(500, headers={"Stripe-Should-Retry": "false"}), "server error", 1),
        (lambda: httpx.Response(200, html="<h1>Sign in</h1>"), "other than JSON", 1),
        (lambda: httpx.Response(403, html="<h1>Denied</h1>"), "not JSON", 1),
        (lambda: httpx.Response(200, json={}), "no list of products", 1),
    ],
)
def test_a_failure_names_its_cause(server, respond, expected_text, attempt_count):
    stub_response(server, PRODUCTS, respond)
    reply = call_staging(server, "list_stripe_products")
    assert reply["status"] == "error"
    assert expected_text in str(reply)
    assert len(server.exchanges) == attempt_count


def test_the_sandbox_rejects_a_key_that_it_does_not_know(guarded):
    server = guarded(provider, environ={"STRIPE_TEST_SECRET_KEY": build_key("sk", "test")})
    assert "HTTP 401" in call_staging(server, "list_stripe_products")["error"]


@pytest.mark.parametrize(
    "respond",
    [
        lambda: build_error_response(400, code="rate_limit"),
        lambda: build_error_response(400, headers={"Stripe-Should-Retry": "true"}),
        lambda: build_error_response(409),
        lambda: build_error_response(503),
    ],
)
def test_a_change_is_retried_under_the_same_idempotency_key(server, respond):
    stub_response(server, PRODUCTS, respond, method="POST", times=1)
    get_data(server, "create_stripe_product", name="Pro")
    first, second = (request.headers["idempotency-key"] for request in server.changes)
    assert first == second


@pytest.mark.parametrize("status", [409, 500])
def test_repeating_a_change_of_unknown_outcome_reuses_its_key(server, status):
    headers = {"Stripe-Should-Retry": "false"}
    stub_response(
        server, PRODUCTS, lambda: build_error_response(status, headers=headers), method="POST", times=1
    )
    reply = call_staging(server, "create_stripe_product", name="Pro")
    assert reply["status"] == "unknown"
    assert "list_stripe_products" in str(reply)
    get_data(server, "create_stripe_product", name="Pro")
    first, second = (request.headers["idempotency-key"] for request in server.changes)
    assert first == second


def test_an_error_contains_neither_part_of_a_key_nor_a_client_secret(server):
    message = f"Invalid API Key provided: {build_key('sk', 'test', '51Ab********Zq9x')}"
    stub_response(
        server,
        PRODUCTS,
        lambda: build_error_response(401, message, payment_intent={"client_secret": "pi_1_secret_2"}),
    )
    recorded = str([call_staging(server, "list_stripe_products"), server.audit()])
    assert "Invalid API Key provided" in recorded
    assert not any(part in recorded for part in ("51Ab", "Zq9x", "pi_1_secret_2"))
