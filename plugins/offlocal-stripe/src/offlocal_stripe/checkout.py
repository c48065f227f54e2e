"""Checkout sessions."""

from typing import Literal

from offlocal.plugin import Cursor, Id, Limit, Since
from offlocal_stripe.declaration import provider
from offlocal_stripe.money import format_amount_field
from offlocal_stripe.objects import (
    DEFAULT_PAGE_SIZE,
    StripeObject,
    build_page,
    format_timestamp,
    get_id,
    read_list,
    select_fields,
)
from offlocal_stripe.resource import StripeCall


def summarize_checkout_session(checkout_session: StripeObject) -> StripeObject:
    """Omit the URL and the client secret, which open the session, and the customer's details."""
    return select_fields(
        checkout_session,
        "id status payment_status mode customer subscription client_reference_id",
        payment=get_id(checkout_session.get("payment_intent")),
        amount_total=format_amount_field(checkout_session, "amount_total"),
        created=format_timestamp(checkout_session.get("created")),
    )


@provider.action(
    capability="read",
    listed=False,
    untrusted=True,
    keywords="checkout abandoned expired completed paid but no order",
)
async def list_stripe_checkout_sessions(
    call: StripeCall,
    customer: Id | None = None,
    status: Literal["open", "complete", "expired"] | None = None,
    payment: Id | None = None,
    subscription: Id | None = None,
    since: Since | None = None,
    limit: Limit = DEFAULT_PAGE_SIZE,
    cursor: Cursor | None = None,
) -> StripeObject:
    """List Stripe Checkout sessions, with whether each was completed and paid."""
    filters = {
        "customer": customer,
        "status": status,
        "payment_intent": payment,
        "subscription": subscription,
        "created[gte]": since and int(since.timestamp()),
    }
    response = await read_list(
        call, "checkout/sessions", {"limit": limit, "starting_after": cursor, **filters}
    )
    return build_page(call, "checkout_sessions", response, summarize_checkout_session)
