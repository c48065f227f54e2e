"""Create and update webhook endpoints."""

from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field

from offlocal.plugin import Id, OfflocalError, Plan, Text, VariableName
from offlocal.redaction import MASK
from offlocal_stripe.declaration import provider
from offlocal_stripe.objects import (
    StripeObject,
    build_array_fields,
    omit_empty,
    read_optional,
    retrieve_object,
)
from offlocal_stripe.plans import build_plan
from offlocal_stripe.resource import StripeCall
from offlocal_stripe.webhooks import redact_endpoint_url, summarize_endpoint

_DELIVERY_EFFECT = "Stripe sends these events, with the customer data in them, to this URL."


def _validate_url(url: str) -> str:
    parts = urlsplit(url)
    if MASK in url:
        raise ValueError(f"it holds the mask {MASK}, not the real URL")
    if parts.scheme != "https" or not parts.hostname or "@" in parts.netloc:
        raise ValueError("expected an https URL without a user name or password")
    return url


EndpointUrl = Annotated[str, Field(max_length=2048, pattern=r"^[!-\[\]-~]+$"), AfterValidator(_validate_url)]
EventTypes = Annotated[
    list[Annotated[str, Field(pattern=r"^(\*|[a-z0-9_]+(\.[a-z0-9_]+)+)$", max_length=100)]],
    Field(min_length=1, max_length=300, description="Such as invoice.paid, or * for all"),
]


@provider.action(capability="write", listed=False, keywords="add register new webhook url signing secret")
async def create_stripe_webhook_endpoint(
    call: StripeCall,
    url: EndpointUrl,
    enabled_events: EventTypes,
    store_as: VariableName = "STRIPE_WEBHOOK_SECRET",
    description: Text | None = None,
    api_version: Id | None = None,
    store: Annotated[
        bool, Field(description="False discards the signing secret, where no keyring exists")
    ] = True,
) -> Plan:
    """Create a Stripe webhook endpoint. Its signing secret is never shown: pass store_as as value_from."""
    if store:
        call.check_secret_storage(store_as)
    fields = {"url": url, "description": description, "api_version": api_version}

    def store_signing_secret(endpoint: StripeObject) -> StripeObject:
        # The endpoint exists by now, so a failure here is reported with its id and not raised.
        cause = "Stripe did not return it." if store else "store is false."
        if store and (secret := endpoint.get("secret")):
            try:
                call.store_secret(store_as, secret)
            except OfflocalError as error:
                cause = error.message
            else:
                return summarize_endpoint(endpoint) | {"value_from": store_as}
        return summarize_endpoint(endpoint) | {
            "limitation": f"The signing secret was not stored. {cause} "
            "A person copies it from Stripe's Dashboard."
        }

    return await build_plan(
        call,
        f"Create a webhook endpoint at {redact_endpoint_url(fields)}",
        "POST",
        "/v1/webhook_endpoints",
        form=fields | build_array_fields("enabled_events", enabled_events),
        summarize=store_signing_secret,
        preview={**fields, "enabled_events": enabled_events},
        side_effects=[
            _DELIVERY_EFFECT,
            f"Its signing secret is stored as {store_as} for {call.environment.name}."
            if store
            else "Its signing secret is discarded.",
        ],
        check_with="list_stripe_webhook_endpoints",
    )


@provider.action(
    capability="write", listed=False, keywords="edit enable disable re-enable webhook url events"
)
async def update_stripe_webhook_endpoint(
    call: StripeCall,
    endpoint: Id,
    url: EndpointUrl | None = None,
    enabled_events: EventTypes | None = None,
    description: Text | None = None,
    disabled: bool | None = None,
) -> Plan:
    """Change a Stripe webhook endpoint's URL, replace its event types, or enable or disable it."""
    fields = {"url": url, "description": description, "disabled": disabled}
    if not (changes := omit_empty({**fields, "enabled_events": enabled_events})):
        raise OfflocalError(
            "There is nothing to change.", "Give url, enabled_events, description or disabled."
        )
    current = await read_optional(call, retrieve_object(call, "webhook_endpoints", endpoint))
    summary = (
        summarize_endpoint(current) | {"disabled": current.get("status") == "disabled"} if current else {}
    )
    side_effects = ["Stripe stops sending events to it." if disabled else _DELIVERY_EFFECT]
    if (
        enabled_events
        and "*" not in enabled_events
        and (removed := sorted(set(current.get("enabled_events", [])) - set(enabled_events)))
    ):
        side_effects.append(f"It is no longer subscribed to {', '.join(removed)}.")
    return await build_plan(
        call,
        f"Update the webhook endpoint {summary.get('url', endpoint)}",
        "POST",
        "/v1/webhook_endpoints/{}",
        endpoint,
        form=fields | build_array_fields("enabled_events", enabled_events or []),
        summarize=summarize_endpoint,
        preview={
            "endpoint": endpoint,
            "from": {name: summary.get(name, "unknown") for name in changes},
            "to": changes,
        },
        side_effects=side_effects,
        check_with="list_stripe_webhook_endpoints",
    )
