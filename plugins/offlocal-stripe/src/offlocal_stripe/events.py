"""Changes to the catalog and the account, for the timeline."""

from datetime import datetime

from offlocal.plugin import Event
from offlocal_stripe.declaration import provider
from offlocal_stripe.objects import StripeObject, build_array_fields, get_expanded, list_all
from offlocal_stripe.resource import StripeCall

_EVENT_TYPES = [
    *(f"{name}.{change}" for name in ("product", "price") for change in ("created", "updated", "deleted")),
    "account.updated",
]


@provider.events
async def list_events(call: StripeCall, since: datetime) -> list[Event]:
    filters = {"created[gte]": int(since.timestamp()), **build_array_fields("types", _EVENT_TYPES)}
    return [
        Event(event["created"] * 1000, event["type"].partition(".")[0], _describe_change(event))
        for event in reversed(await list_all(call, "events", filters))
    ]


def _describe_change(event: StripeObject) -> str:
    data = get_expanded(event.get("data"))
    changed_fields = ", ".join(sorted(get_expanded(data.get("previous_attributes")).keys() - {"updated"}))
    summary = f"{event['type']} {get_expanded(data.get('object')).get('id', '')}".strip()
    return f"{summary} ({changed_fields})" if changed_fields else summary
