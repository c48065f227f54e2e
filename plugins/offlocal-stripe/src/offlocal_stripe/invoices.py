"""Invoices. Their links let anyone view and pay them, so they are never passed on."""

from typing import Any, Literal

from offlocal.plugin import Cursor, Id, Limit
from offlocal_stripe.declaration import provider
from offlocal_stripe.money import format_amount_field
from offlocal_stripe.objects import (
    DEFAULT_PAGE_SIZE,
    StripeObject,
    format_timestamp,
    get_expanded,
    get_id,
    list_page,
    retrieve_object,
    select_fields,
)
from offlocal_stripe.resource import StripeCall


def summarize_invoice(invoice: StripeObject) -> StripeObject:
    amount_fields = ("total", "amount_due", "amount_paid", "amount_remaining")
    timestamp_fields = ("created", "due_date", "next_payment_attempt")
    payment_ids = _get_payment_ids(invoice)
    return select_fields(
        invoice,
        "id number status customer attempt_count",
        subscription=_get_nested_id(invoice, "parent", "subscription_details", "subscription"),
        payment=next(iter(payment_ids), None),
        payments=payment_ids if len(payment_ids) > 1 else None,
        **{name: format_amount_field(invoice, name) for name in amount_fields},
        **{name: format_timestamp(invoice.get(name)) for name in timestamp_fields},
    )


def _get_payment_ids(invoice: StripeObject) -> list[str]:
    """Return the invoice's PaymentIntent ids: paid ones first, cancelled ones last."""
    payments = sorted(
        get_expanded(invoice.get("payments")).get("data", []),
        key=lambda payment: (payment.get("status") != "paid", payment.get("status") == "canceled"),
    )
    return list(filter(None, (_get_nested_id(payment, "payment", "payment_intent") for payment in payments)))


def _get_nested_id(source: Any, *path: str) -> Any:
    for field in path:
        source = get_expanded(source).get(field)
    return get_id(source)


@provider.action(capability="read", listed=False, keywords="bills billing history unpaid overdue who owes")
async def list_stripe_invoices(
    call: StripeCall,
    customer: Id | None = None,
    subscription: Id | None = None,
    status: Literal["draft", "open", "paid", "uncollectible", "void"] | None = None,
    limit: Limit = DEFAULT_PAGE_SIZE,
    cursor: Cursor | None = None,
) -> StripeObject:
    """List Stripe invoices with what was paid and what remains."""
    filters = {
        "customer": customer,
        "subscription": subscription,
        "status": status,
        "expand[0]": "data.payments",
    }
    return await list_page(call, "invoices", summarize_invoice, limit, cursor, filters)


@provider.action(capability="read", listed=False, untrusted=True, keywords="bill line items what was billed")
async def get_stripe_invoice(call: StripeCall, invoice: Id) -> StripeObject:
    """Get one Stripe invoice with its lines."""
    invoice_object = await retrieve_object(call, "invoices", invoice, {"expand[0]": "payments"})
    line_list, currency = invoice_object.get("lines", {}), select_fields(invoice_object, "currency")
    lines = [
        select_fields(
            line,
            "description quantity",
            price=_get_nested_id(line, "pricing", "price_details", "price"),
            amount=format_amount_field(currency | line, "amount"),
        )
        for line in line_list.get("data", [])
    ]
    truncation_note = f"Only the first {len(lines)} lines are shown; Stripe's Dashboard has the rest."
    return (
        summarize_invoice(invoice_object)
        | {"lines": lines}
        | ({"limitation": truncation_note} if line_list.get("has_more") else {})
    )
