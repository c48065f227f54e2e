"""Customers. Their contact details are never passed on."""

from offlocal.plugin import Cursor, Id, Limit, OfflocalError, Plan, Text, quoted
from offlocal_stripe.declaration import provider
from offlocal_stripe.objects import (
    DEFAULT_PAGE_SIZE,
    StripeObject,
    format_timestamp,
    get_expanded,
    list_page,
    retrieve_object,
    select_fields,
)
from offlocal_stripe.plans import build_plan
from offlocal_stripe.resource import StripeCall


def summarize_customer(customer: StripeObject) -> StripeObject:
    return select_fields(
        customer,
        "id name currency delinquent deleted",
        has_default_payment_method=None if customer.get("deleted") else _has_default_payment_method(customer),
        created=format_timestamp(customer.get("created")),
    )


def _has_default_payment_method(customer: StripeObject) -> bool:
    settings = get_expanded(customer.get("invoice_settings"))
    return bool(settings.get("default_payment_method") or customer.get("default_source"))


@provider.action(capability="read", listed=False, untrusted=True, keywords="find user buyer client by email")
async def list_stripe_customers(
    call: StripeCall,
    email: Text | None = None,
    limit: Limit = DEFAULT_PAGE_SIZE,
    cursor: Cursor | None = None,
) -> StripeObject:
    """List Stripe customers, or find those with an exact, case-sensitive email address."""
    return await list_page(call, "customers", summarize_customer, limit, cursor, {"email": email})


@provider.action(capability="read", listed=False, untrusted=True, keywords="look up user buyer delinquent")
async def get_stripe_customer(call: StripeCall, customer: Id) -> StripeObject:
    """Get one Stripe customer, without contact details."""
    return summarize_customer(await retrieve_object(call, "customers", customer))


@provider.action(capability="write", listed=False, keywords="add new test user buyer client")
async def create_stripe_customer(
    call: StripeCall, name: Text | None = None, email: Text | None = None, payment_method: Id | None = None
) -> Plan:
    """Create a Stripe customer. In test mode, payment_method pm_card_visa gives them a card."""
    if not (name or email):
        raise OfflocalError("A customer needs a name or an email address.", "Give name, email or both.")
    form = {"name": name, "email": email, "payment_method": payment_method}
    return await build_plan(
        call,
        f"Create the customer {quoted(name)}" if name else "Create a customer",
        "POST",
        "/v1/customers",
        form={**form, "invoice_settings[default_payment_method]": payment_method},
        summarize=summarize_customer,
        preview=form,
        side_effects=["Stripe does not merge customers that share an email address."] if email else [],
        check_with="list_stripe_customers",
    )
