"""Subscriptions."""

from typing import Annotated, Literal

from pydantic import Field

from offlocal.plugin import Cursor, Id, Limit, OfflocalError, Plan, quoted, together
from offlocal_stripe.catalog import get_product_name, read_active_price
from offlocal_stripe.declaration import provider
from offlocal_stripe.money import Quantity, build_price_facts, format_terms, is_recurring
from offlocal_stripe.objects import (
    DEFAULT_PAGE_SIZE,
    StripeObject,
    format_timestamp,
    get_expanded,
    get_id,
    list_page,
    read_optional,
    retrieve_object,
    select_fields,
)
from offlocal_stripe.plans import build_plan
from offlocal_stripe.resource import StripeCall

Status = Literal[
    "all", "active", "trialing", "past_due", "unpaid", "incomplete", "paused", "canceled", "ended"
]


def summarize_subscription(subscription: StripeObject) -> StripeObject:
    is_incomplete = subscription.get("status") == "incomplete"
    items = subscription.get("items", {}).get("data", [])
    # Items can have different billing periods; the earliest end is the next renewal.
    period_end = min(filter(None, (item.get("current_period_end") for item in items)), default=None)
    pause = get_expanded(subscription.get("pause_collection"))
    return select_fields(
        subscription,
        "id status customer latest_invoice cancel_at_period_end",
        items=[_summarize_item(item, subscription.get("currency")) for item in items],
        current_period_end=format_timestamp(period_end),
        cancel_at=format_timestamp(subscription.get("cancel_at")),
        pause_collection=select_fields(
            pause, "behavior", resumes_at=format_timestamp(pause.get("resumes_at"))
        )
        or None,
        trial_end=format_timestamp(subscription.get("trial_end")),
        canceled_at=format_timestamp(subscription.get("canceled_at")),
        warning="Its first payment has not succeeded, so it is not active." if is_incomplete else None,
    )


def _summarize_item(item: StripeObject, currency: str | None) -> StripeObject:
    price, quantity = get_expanded(item.get("price")), item.get("quantity")
    # A price in several currencies shows only the amount in its default one.
    if currency and price.get("currency") != currency:
        return select_fields(item, "price quantity", terms=f"billed in {currency.upper()}")
    return select_fields(
        item, "price quantity", terms=format_terms(price, 1 if quantity is None else quantity)
    )


@provider.action(capability="read", listed=False, keywords="subscribers who is paying plan past due churn")
async def list_stripe_subscriptions(
    call: StripeCall,
    customer: Id | None = None,
    price: Id | None = None,
    status: Status = "all",
    limit: Limit = DEFAULT_PAGE_SIZE,
    cursor: Cursor | None = None,
) -> StripeObject:
    """List Stripe subscriptions, cancelled ones included."""
    filters = {"customer": customer, "price": price, "status": status}
    return await list_page(call, "subscriptions", summarize_subscription, limit, cursor, filters)


@provider.action(capability="read", listed=False, keywords="when does it renew trial end status")
async def get_stripe_subscription(call: StripeCall, subscription: Id) -> StripeObject:
    """Get one Stripe subscription's status, prices and renewal date."""
    return summarize_subscription(await retrieve_object(call, "subscriptions", subscription))


@provider.action(capability="write", listed=False, keywords="subscribe sign up customer to plan start trial")
async def create_stripe_subscription(
    call: StripeCall,
    customer: Id,
    price: Id,
    quantity: Quantity | None = None,
    trial_days: Annotated[int, Field(ge=1, le=730)] | None = None,
) -> Plan:
    """Subscribe a Stripe customer to a recurring price. Without a trial it charges at once."""
    customer_object, price_object = await together(
        read_optional(call, retrieve_object(call, "customers", customer)), read_active_price(call, price)
    )
    if customer_object.get("deleted"):
        raise OfflocalError(f"The customer {quoted(customer)} was deleted.", "Use list_stripe_customers.")
    if price_object.keys() & {"recurring", "type"} and not is_recurring(price_object):
        raise OfflocalError(
            f"{quoted(price)} is a one-time price.",
            "Pick a recurring one from list_stripe_prices, or use create_stripe_payment_link.",
        )
    terms = format_terms(price_object, quantity or 1)
    billing_start = f"after a trial of {trial_days} days" if trial_days else "at once"
    return await build_plan(
        call,
        f"Subscribe {customer} to {quoted(get_product_name(price_object))} for {terms}",
        "POST",
        "/v1/subscriptions",
        form={
            "customer": customer,
            # Else Stripe may bill in the customer's currency, which is not what the preview shows.
            "currency": price_object.get("currency"),
            "items[0][price]": price,
            "items[0][quantity]": quantity,
            "trial_period_days": trial_days,
        },
        summarize=summarize_subscription,
        preview={
            "customer": customer,
            "customer_name": customer_object.get("name"),
            "product": get_product_name(price_object),
            "amount": f"{terms}, before tax and discounts",
        },
        facts=build_price_facts(price_object, quantity or 1),
        side_effects=[f"Billing starts {billing_start} and continues until the subscription is cancelled."],
        irreversible=None if trial_days else "The customer is charged at once.",
        check_with="list_stripe_subscriptions",
    )


@provider.action(capability="delete", listed=False, keywords="unsubscribe end stop billing customer plan")
async def cancel_stripe_subscription(call: StripeCall, subscription: Id) -> Plan:
    """Cancel a Stripe subscription immediately and permanently. update_stripe_subscription ends it later."""
    current = await _read_open_subscription(call, subscription)
    summary = summarize_subscription(current)
    return await build_plan(
        call,
        f"Cancel the subscription {subscription} of {get_id(current.get('customer')) or 'a customer'}",
        "DELETE",
        "/v1/subscriptions/{}",
        subscription,
        form={},
        summarize=summarize_subscription,
        preview=select_fields(
            summary,
            "id customer status current_period_end cancel_at",
            amount="; ".join(item["terms"] for item in summary["items"]),
        ),
        side_effects=["It ends now, not at the end of the period. Nothing is refunded."],
        irreversible="A cancelled subscription cannot be resumed.",
        check_with="get_stripe_subscription",
    )


@provider.action(
    capability="write",
    listed=False,
    keywords="cancel at period end stop renewal do not renew keep resume undo",
)
async def update_stripe_subscription(call: StripeCall, subscription: Id, cancel_at_period_end: bool) -> Plan:
    """Cancel a Stripe subscription at the end of its paid period, or with false let it renew."""
    summary = summarize_subscription(await _read_open_subscription(call, subscription))
    period_end = summary.get("current_period_end", "the end of its period")
    return await build_plan(
        call,
        f"Cancel the subscription {subscription} at {period_end}"
        if cancel_at_period_end
        else f"Let the subscription {subscription} renew",
        "POST",
        "/v1/subscriptions/{}",
        subscription,
        form={"cancel_at_period_end": cancel_at_period_end},
        summarize=summarize_subscription,
        preview=select_fields(
            summary,
            "id customer status current_period_end",
            amount="; ".join(item["terms"] for item in summary["items"]),
            cancel_at_period_end=cancel_at_period_end,
        ),
        side_effects=[
            "Until then it stays active, and the cancellation can be withdrawn. Nothing is refunded."
            if cancel_at_period_end
            else "The customer is charged again at each renewal."
        ],
        check_with="get_stripe_subscription",
    )


async def _read_open_subscription(call: StripeCall, subscription: str) -> StripeObject:
    current = await read_optional(call, retrieve_object(call, "subscriptions", subscription))
    if current.get("status") in ("canceled", "incomplete_expired"):
        raise OfflocalError(
            f"The subscription {quoted(subscription)} has already ended.", "No change is needed."
        )
    return current
