"""Payments, refunds and payment links."""

from typing import Literal

from offlocal.plugin import Cursor, Id, Limit, OfflocalError, Plan, Since, quoted
from offlocal_stripe.catalog import get_product_name, read_active_price
from offlocal_stripe.declaration import provider
from offlocal_stripe.invoice_payments import read_invoice_ids
from offlocal_stripe.money import (
    Amount,
    Quantity,
    build_price_facts,
    format_amount,
    format_amount_field,
    format_terms,
)
from offlocal_stripe.objects import (
    DEFAULT_PAGE_SIZE,
    StripeObject,
    build_page,
    find_in_list,
    format_timestamp,
    get_expanded,
    get_id,
    read_list,
    read_optional,
    select_fields,
)
from offlocal_stripe.plans import build_plan
from offlocal_stripe.resource import StripeCall

# Only the charge has the refunded amount.
_CHARGE_EXPANSION = {"expand[0]": "data.latest_charge"}


def summarize_payment(payment: StripeObject) -> StripeObject:
    refunded, failure = _get_refunded_amount(payment), get_expanded(payment.get("last_payment_error"))
    return select_fields(
        payment,
        "id status customer invoice description",
        amount=format_amount_field(payment, "amount"),
        refunded=format_amount_field(payment | {"refunded": refunded}, "refunded") if refunded else None,
        failure=select_fields(failure, "code decline_code message") or None,
        created=format_timestamp(payment.get("created")),
    )


def summarize_refund(refund: StripeObject) -> StripeObject:
    return select_fields(
        refund,
        "id status reason failure_reason",
        payment=get_id(refund.get("payment_intent")),
        amount=format_amount_field(refund, "amount"),
    )


def _get_refunded_amount(payment: StripeObject) -> int | None:
    return get_expanded(payment.get("latest_charge")).get("amount_refunded")


@provider.action(
    capability="read",
    listed=False,
    untrusted=True,
    keywords="charges transactions intents why did the payment fail card declined refunded recent sales",
)
async def list_stripe_payments(
    call: StripeCall,
    customer: Id | None = None,
    since: Since | None = None,
    limit: Limit = DEFAULT_PAGE_SIZE,
    cursor: Cursor | None = None,
) -> StripeObject:
    """List Stripe payments, with why they failed and how much was refunded."""
    filters = {"customer": customer, "created[gte]": since and int(since.timestamp()), **_CHARGE_EXPANSION}
    response = await read_list(call, "payment_intents", {"limit": limit, "starting_after": cursor, **filters})
    invoice_ids = await read_invoice_ids(call, response["data"])
    for payment in response["data"]:
        payment["invoice"] = (invoice_ids or {}).get(payment["id"])
    page = build_page(call, "payments", response, summarize_payment)
    if invoice_ids is None:
        page["limitation"] = "The key cannot read invoice payments, so no payment names its invoice."
    return page


@provider.action(capability="write", listed=False, keywords="give money back to customer reverse a charge")
async def create_stripe_refund(
    call: StripeCall,
    payment: Id,
    amount: Amount | None = None,
    reason: Literal["duplicate", "fraudulent", "requested_by_customer"] | None = None,
) -> Plan:
    """Refund part of a Stripe payment (pi_...), or without amount all that is left of it."""
    payment_intent = await read_optional(
        call, find_in_list(call, "payment_intents", payment, _CHARGE_EXPANSION)
    )
    # The amount is always named, so that what is sent is what the person saw.
    if "currency" in payment_intent and payment_intent.keys() & {"amount", "amount_received"}:
        amount, formatted_amounts = _resolve_refund_amount(payment_intent, amount)
    elif amount:
        formatted_amounts = {"amount": f"{amount} minor units (currency unknown)"}
    else:
        raise OfflocalError(
            f"Stripe does not show the payment {quoted(payment)}, so what is left of it is unknown.",
            "Give an amount, or have a person let the key read PaymentIntents.",
        )
    fraud_effects = ["Stripe adds the card and the email address to its block lists."]
    return await build_plan(
        call,
        f"Refund {formatted_amounts['amount']} of the payment {payment}",
        "POST",
        "/v1/refunds",
        form={"payment_intent": payment, "amount": amount, "reason": reason},
        summarize=summarize_refund,
        facts={"amount": amount, "currency": payment_intent.get("currency")},
        preview={**formatted_amounts, "customer": get_id(payment_intent.get("customer")), "reason": reason},
        side_effects=[
            "Any subscription continues.",
            *(fraud_effects if reason == "fraudulent" else []),
        ],
        irreversible="The money leaves the balance and cannot be recovered.",
        check_with="list_stripe_payments",
    )


def _resolve_refund_amount(payment_intent: StripeObject, amount: int | None) -> tuple[int, dict[str, str]]:
    """The amount to refund, and the formatted amounts for the preview."""
    if payment_intent.get("status", "succeeded") != "succeeded":
        raise OfflocalError(
            f"The payment {quoted(payment_intent['id'])} is {payment_intent['status']}, "
            "so there is nothing to refund.",
            "Pick one that succeeded from list_stripe_payments.",
        )
    currency, refunded = payment_intent["currency"], _get_refunded_amount(payment_intent)
    received = int(payment_intent["amount_received" if "amount_received" in payment_intent else "amount"])
    remaining_amount = received - (refunded or 0)
    refunded_text = "an unknown amount" if refunded is None else format_amount(refunded, currency)
    amount = remaining_amount if amount is None else amount
    if not 0 < amount <= remaining_amount:
        raise OfflocalError(
            f"Of {format_amount(received, currency)} paid, {refunded_text} is already refunded "
            f"and {format_amount(remaining_amount, currency)} is left.",
            f"Give an amount from 1 to {remaining_amount}."
            if remaining_amount
            else "No further refund is possible.",
        )
    formatted_amounts = {"amount": format_amount(amount, currency), "paid": format_amount(received, currency)}
    return amount, formatted_amounts | {"already_refunded": refunded_text}


@provider.action(
    capability="write", listed=False, keywords="checkout page url buy button share sell get paid"
)
async def create_stripe_payment_link(call: StripeCall, price: Id, quantity: Quantity = 1) -> Plan:
    """Create a public Stripe page on which anyone can buy a price."""
    price_object = await read_active_price(call, price)
    terms = format_terms(price_object, quantity)
    return await build_plan(
        call,
        f"Create a payment link for {quoted(get_product_name(price_object))} at {terms}",
        "POST",
        "/v1/payment_links",
        form={"line_items[0][price]": price, "line_items[0][quantity]": quantity},
        summarize=lambda link: select_fields(link, "id url active", terms=terms),
        preview={"product": get_product_name(price_object), "price": price, "amount": terms},
        facts=build_price_facts(price_object, quantity),
        side_effects=["Anyone with the link can buy, until a person deactivates it in Stripe's Dashboard."],
        check_with="list_stripe_events with the type payment_link.created",
    )
