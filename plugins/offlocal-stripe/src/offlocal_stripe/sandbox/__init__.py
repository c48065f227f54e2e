"""A fake Stripe API: staging is its test mode and production its live mode."""

from collections.abc import Callable
from typing import Any

from offlocal.plugin import now
from offlocal.plugin.sandbox import Fault, Results, SandboxPart, Scene, Step
from offlocal_stripe.resource import KEY_VARIABLES
from offlocal_stripe.sandbox.app import build_app
from offlocal_stripe.sandbox.state import ModeState


def _use_created_ids(*object_types: str, **extra_arguments: Any) -> Callable[[Results], dict[str, Any]]:
    """Arguments that name what earlier steps created, so that the tour suits any account."""
    return lambda results: (
        {collection: results[f"create_stripe_{collection}"]["id"] for collection in object_types}
        | extra_arguments
    )


_TOUR = [
    Step("list_stripe_products"),
    Step("create_stripe_product", {"name": "Acme CRM Enterprise", "description": "Single sign-on"}),
    Step("update_stripe_product", _use_created_ids("product", description="Audit trail")),
    Step(
        "create_stripe_price",
        _use_created_ids("product", currency="usd", unit_amount=19900, recurring_interval="month"),
    ),
    Step("list_stripe_prices"),
    Step("create_stripe_customer", {"name": "Example Shop", "payment_method": "pm_card_visa"}),
    Step("list_stripe_customers"),
    Step("get_stripe_customer", _use_created_ids("customer")),
    Step("create_stripe_subscription", _use_created_ids("customer", "price", quantity=3)),
    Step("list_stripe_subscriptions"),
    Step("get_stripe_subscription", _use_created_ids("subscription")),
    Step("list_stripe_invoices", _use_created_ids("customer")),
    Step(
        "get_stripe_invoice",
        lambda results: {"invoice": results["list_stripe_invoices"]["invoices"][0]["id"]},
    ),
    Step(
        "create_stripe_refund",
        lambda results: {"payment": results["get_stripe_invoice"]["payment"], "amount": 500},
    ),
    Step("list_stripe_payments"),
    Step("create_stripe_payment_link", _use_created_ids("price")),
    Step("list_stripe_checkout_sessions"),
    Step("update_stripe_subscription", _use_created_ids("subscription", cancel_at_period_end=True)),
    Step("cancel_stripe_subscription", _use_created_ids("subscription")),
    Step("list_stripe_events"),
    Step(
        "create_stripe_webhook_endpoint",
        {
            "url": "https://staging.crm.example.com/api/checkout",
            "enabled_events": ["checkout.session.completed"],
            "store": False,  # A tour must not write to the OS keyring.
        },
    ),
    Step(
        "update_stripe_webhook_endpoint",
        lambda results: {"endpoint": results["create_stripe_webhook_endpoint"]["id"], "disabled": True},
    ),
    Step("list_stripe_webhook_endpoints"),
    Step("get_stripe_balance"),
    Step("get_stripe_account"),
    Step("get_stripe_payment_outcomes"),
]

_PRICE_TERMS = {
    "currency": "usd",
    "unit_amount": 900,
    "recurring_interval": "month",
    "lookup_key": "reminders",
}
_SCENES = [
    Scene(74, "It is sold as a product", Step("create_stripe_product", {"name": "Reminders"})),
    Scene(
        75,
        "The product needs a price",
        Step(
            "create_stripe_price",
            lambda results: {"product": results["create_stripe_product"]["id"], **_PRICE_TERMS},
        ),
    ),
]


def build_sandbox_part() -> SandboxPart:
    states = {mode: ModeState(mode) for mode in KEY_VARIABLES}
    keys = {mode: "_".join(["sk", mode, "sandbox" * 4]) for mode in KEY_VARIABLES}

    def fail_webhooks() -> None:
        test_state = states["test"]
        for minutes in (9, 6, 3):
            event = test_state.add_event("invoice.paid", test_state.objects["invoices"][0])
            event.update(pending_webhooks=1, created=int(now().timestamp()) - minutes * 60)

    return SandboxPart(
        build_app({keys[mode]: state for mode, state in states.items()}),
        credentials={KEY_VARIABLES[mode]: key for mode, key in keys.items()},
        mappings={"staging": {"mode": "test"}, "production": {"mode": "live"}},
        tour=_TOUR,
        faults={"webhook_failing": Fault(fail_webhooks, "webhook_failing")},
        scenes=_SCENES,
        state=states,
    )
