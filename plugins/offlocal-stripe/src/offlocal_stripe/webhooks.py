"""Events and the endpoints that receive them."""

from urllib.parse import urlsplit

from offlocal.plugin import Cursor, Limit, Since, Text
from offlocal.redaction import MASK
from offlocal_stripe.declaration import provider
from offlocal_stripe.objects import (
    DEFAULT_PAGE_SIZE,
    StripeObject,
    format_timestamp,
    list_page,
    select_fields,
)
from offlocal_stripe.resource import StripeCall


def summarize_event(event: StripeObject) -> StripeObject:
    """Return only the id, type and status of the payload, which may contain secrets."""
    event_object = event.get("data", {}).get("object", {})
    return select_fields(
        event,
        "id type pending_webhooks",
        created=format_timestamp(event.get("created")),
        object=select_fields(event_object, "id object status") or None,
    )


def summarize_endpoint(endpoint: StripeObject) -> StripeObject:
    return select_fields(
        endpoint, "id status description api_version enabled_events", url=redact_endpoint_url(endpoint)
    )


def redact_endpoint_url(endpoint: StripeObject) -> str:
    """A webhook's URL often carries a password, or a bypass token under any name in its query."""
    url = urlsplit(endpoint["url"])
    return url._replace(netloc=url.netloc.rpartition("@")[2], query=url.query and MASK, fragment="").geturl()


@provider.action(
    capability="read",
    listed=False,
    keywords="webhook deliveries failing not arriving undelivered what happened activity history",
)
async def list_stripe_events(
    call: StripeCall,
    type: Text | None = None,
    undelivered: bool = False,
    since: Since | None = None,
    limit: Limit = DEFAULT_PAGE_SIZE,
    cursor: Cursor | None = None,
) -> StripeObject:
    """List Stripe events of the last 30 days, by type (such as invoice.*) or failed webhook delivery."""
    filters = {
        "type": type,
        "delivery_success": False if undelivered else None,
        "created[gte]": since and int(since.timestamp()),
    }
    return await list_page(call, "events", summarize_event, limit, cursor, filters)


@provider.action(capability="read", listed=False, keywords="webhooks url where are events sent disabled")
async def list_stripe_webhook_endpoints(
    call: StripeCall, limit: Limit = DEFAULT_PAGE_SIZE, cursor: Cursor | None = None
) -> StripeObject:
    """List Stripe webhook endpoints with their URLs, status and event types."""
    return await list_page(call, "webhook_endpoints", summarize_endpoint, limit, cursor)
