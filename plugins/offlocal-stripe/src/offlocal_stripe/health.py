"""Report the states of the account and its webhooks that are faults."""

from collections import Counter
from collections.abc import Collection
from datetime import datetime

from offlocal.plugin import Finding, Health, Weight, now, together
from offlocal_stripe.declaration import provider
from offlocal_stripe.keys import read_mapped_account
from offlocal_stripe.objects import (
    StripeObject,
    build_array_fields,
    format_timestamp,
    get_expanded,
    read_list,
)
from offlocal_stripe.resource import StripeCall
from offlocal_stripe.webhooks import redact_endpoint_url

# Stripe lists an event as undelivered while its first attempt is still under way.
GRACE_SECONDS = 60
_MAX_FILTER_TYPES = 20
_MIN_INTERMITTENT_FAILURES = 3
_MAX_LISTED_ENDPOINTS = 3


@provider.health
async def check_health(call: StripeCall, since: datetime) -> Health:
    health = Health()
    events, endpoint_page, account = await together(
        health.read("Stripe events", read_list(call, "events", {"delivery_success": False, "limit": 50})),
        health.read("Stripe webhook endpoints", read_list(call, "webhook_endpoints", {"limit": 100})),
        health.read("Stripe account", _read_live_account(call)),
    )
    endpoints = endpoint_page["data"] if endpoint_page else []
    if account:
        _check_account(health, account)
    _check_endpoints(health, endpoints)
    if events:
        await _check_deliveries(call, health, events, endpoints, since)
    return health


async def _read_live_account(call: StripeCall) -> StripeObject | None:
    """Test mode works whatever the state of the account."""
    return await call.once(read_mapped_account) if call.resource.is_live() else None


def _check_account(health: Health, account: StripeObject) -> None:
    requirements = get_expanded(account.get("requirements"))
    reason, past_due = requirements.get("disabled_reason"), requirements.get("past_due")
    can_charge = account.get("charges_enabled") is not False
    if can_charge and not (reason or past_due):
        if requirements.get("currently_due"):
            health.limitations.append(
                "Stripe asks for account details that are not yet overdue: see get_stripe_account."
            )
        return
    flags = [
        f"{name}: false" for name in ("charges_enabled", "payouts_enabled") if account.get(name) is False
    ]
    health.findings.append(
        Finding(
            "account_restricted" if can_charge else "charges_disabled",
            "Stripe has restricted the account"
            if can_charge
            else "The Stripe account cannot take live payments",
            weight=Weight.WARNING if can_charge else Weight.CAUSE,
            evidence=[
                f"{account['id']} has {', '.join(flags) or 'open requirements'}"
                + (f" ({reason})" if reason else ""),
                *([f"Past due: {', '.join(past_due)}"] if past_due else []),
            ],
            next_action="get_stripe_account",
            fix="Give Stripe the details that it asks for, in its Dashboard.",
            affects_traffic=not can_charge,
        )
    )


def _check_endpoints(health: Health, endpoints: list[StripeObject]) -> None:
    """A disabled endpoint whose events an enabled one receives has usually been replaced."""
    disabled = [endpoint for endpoint in endpoints if endpoint.get("status") == "disabled"]
    enabled = [endpoint for endpoint in endpoints if endpoint not in disabled]
    unreplaced = [
        endpoint
        for endpoint in disabled
        if not any(_is_subscribed(other, endpoint.get("enabled_events", ["*"])) for other in enabled)
    ]
    if unreplaced:
        health.findings.append(
            Finding(
                "webhooks_disabled",
                "A Stripe webhook endpoint is disabled, and no other receives its events",
                weight=Weight.SYMPTOM if enabled else Weight.FAILURE,
                evidence=[
                    f"{redact_endpoint_url(endpoint)} ({endpoint['id']}) is disabled"
                    for endpoint in unreplaced[:_MAX_LISTED_ENDPOINTS]
                ],
                next_action="list_stripe_webhook_endpoints",
                fix="Enable the endpoint if it is still needed. Otherwise delete it in Stripe's Dashboard.",
            )
        )
    elif disabled:
        urls = ", ".join(map(redact_endpoint_url, disabled[:_MAX_LISTED_ENDPOINTS]))
        health.limitations.append(f"Disabled, while another endpoint receives such events: {urls}")


def _is_subscribed(endpoint: StripeObject, event_types: Collection[str]) -> bool:
    return "*" in event_types or not {"*", *event_types}.isdisjoint(endpoint.get("enabled_events", ["*"]))


async def _check_deliveries(
    call: StripeCall, health: Health, page: StripeObject, endpoints: list[StripeObject], since: datetime
) -> None:
    """`page` holds the undelivered events, newest first."""
    recent_events = [event for event in page["data"] if event["created"] >= since.timestamp()]
    failures = [event for event in recent_events if event["created"] <= now().timestamp() - GRACE_SECONDS]
    has_more = page.get("has_more") and len(recent_events) == len(page["data"])
    if not failures:
        if has_more:
            health.unread.append(
                f"Stripe events: the newest {len(recent_events)} undelivered ones may still be in progress."
            )
        return
    failure_count = f"{len(failures)}{' or more' if has_more else ''}"
    type_counts = Counter(event["type"] for event in failures)
    filters = {"limit": 100, **build_array_fields("types", list(type_counts)[:_MAX_FILTER_TYPES])}
    latest_events = await health.read("delivered Stripe events", read_list(call, "events", filters))
    undelivered_ids = {event["id"] for event in page["data"]}
    deliveries = [
        event
        for event in (latest_events["data"] if latest_events else [])
        if event.get("pending_webhooks") == 0 and event["id"] not in undelivered_ids
    ]
    if _has_recovered(failures, deliveries):
        health.limitations.append(
            f"{failure_count} webhook events are undelivered, but later ones of their types were delivered."
        )
        return
    last_delivery_time = max((event["created"] for event in deliveries), default=0)
    # The current series of failures may have begun before the period.
    series = [
        event
        for event in page["data"]
        if event["type"] in type_counts and event["created"] > last_delivery_time
    ]
    start_time = min(event["created"] for event in [*failures, *series])
    is_start_known = not page.get("has_more") or start_time > page["data"][-1]["created"]
    subscribed_endpoints = [endpoint for endpoint in endpoints if _is_subscribed(endpoint, type_counts)]
    health.findings.append(
        Finding(
            "webhook_failing",
            f"Stripe could not deliver {failure_count} of its webhook events",
            weight=Weight.SYMPTOM,
            evidence=[
                ", ".join(f"{name} x{count}" for name, count in type_counts.most_common(5)),
                f"Newest: {failures[0]['id']} at {format_timestamp(failures[0]['created'])}",
                *(
                    f"Subscribed endpoint: {redact_endpoint_url(endpoint)} "
                    f"({endpoint.get('status', 'status unknown')})"
                    for endpoint in subscribed_endpoints[:_MAX_LISTED_ENDPOINTS]
                ),
            ],
            next_action="list_stripe_events",
            next_arguments={"undelivered": True},
            started_at=start_time * 1000 if is_start_known else None,
        )
    )
    health.limitations.append(
        "Stripe's API does not say which endpoint failed or what it returned; its Dashboard does. "
        "The endpoint may serve another environment that shares this mode."
    )


def _has_recovered(failures: list[StripeObject], deliveries: list[StripeObject]) -> bool:
    """Whether each failed type was delivered later, and failures and deliveries do not alternate."""
    last_delivery_times = {event["type"]: event["created"] for event in reversed(deliveries)}
    if any(last_delivery_times.get(event["type"], 0) <= event["created"] for event in failures):
        return False
    return len(failures) < _MIN_INTERMITTENT_FAILURES or not any(
        failures[-1]["created"] < event["created"] < failures[0]["created"] for event in deliveries
    )
