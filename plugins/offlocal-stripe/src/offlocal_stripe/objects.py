"""Read Stripe's objects and lists, and choose the fields to pass on."""

from collections.abc import Awaitable, Callable, Iterable, Mapping
from typing import Any

from offlocal.plugin import OfflocalError, OutOfScope, ProviderError, iso, json_bytes, quoted
from offlocal_stripe.resource import StripeCall

type StripeObject = dict[str, Any]

DEFAULT_PAGE_SIZE = 20
MAX_INVENTORY_SIZE = 1000


def select_fields(source: Mapping[str, Any], fields: str, **extra_fields: Any) -> StripeObject:
    """Return the non-empty values of `fields` and `extra_fields`. An expanded object is reduced to its id."""
    return omit_empty({name: get_id(source.get(name)) for name in fields.split()} | extra_fields)


def get_id(field: Any) -> Any:
    return field.get("id") if isinstance(field, dict) else field


def get_expanded(field: Any) -> StripeObject:
    return field if isinstance(field, dict) else {}


def format_timestamp(seconds: int | None) -> str | None:
    return iso(seconds * 1000) if seconds else None


async def list_page(
    call: StripeCall,
    collection: str,
    summarize: Callable[[StripeObject], StripeObject],
    limit: int,
    cursor: str | None,
    filters: Mapping[str, Any] | None = None,
) -> StripeObject:
    response = await read_list(
        call, collection, {"limit": limit, "starting_after": cursor, **(filters or {})}
    )
    return build_page(call, collection, response, summarize)


def build_page(
    call: StripeCall, key: str, response: StripeObject, summarize: Callable[[StripeObject], StripeObject]
) -> StripeObject:
    summaries: list[StripeObject] = []
    # A page that the guard had to truncate would have a cursor that skips the rest of it.
    byte_budget = call.max_bytes * 0.9
    for item in map(summarize, response["data"]):
        byte_budget -= json_bytes(item) + 1
        if summaries and byte_budget < 0:
            break
        summaries.append(item)
    has_more = summaries and (response.get("has_more") or len(summaries) < len(response["data"]))
    return {key: summaries} | ({"next_cursor": summaries[-1]["id"]} if has_more else {})


async def list_all(call: StripeCall, collection: str, filters: Mapping[str, Any]) -> list[StripeObject]:
    objects: list[StripeObject] = []
    while len(objects) < MAX_INVENTORY_SIZE:
        starting_after = objects[-1]["id"] if objects else None
        response = await read_list(
            call, collection, {"limit": 100, "starting_after": starting_after, **filters}
        )
        objects += response["data"]
        if not (response.get("has_more") and response["data"]):
            return objects
    raise OfflocalError(
        f"Stripe has more than {MAX_INVENTORY_SIZE} {collection} in {call.resource.label()}.",
        f"Page through them with list_stripe_{collection}.",
    )


async def retrieve_object(
    call: StripeCall, collection: str, object_id: str, params: Mapping[str, str] | None = None
) -> StripeObject:
    """One object of the mapped mode."""
    return await _read_in_mapped_mode(
        call, object_id, call.http.get(f"/v1/{collection}/{{}}", object_id, params=params or {})
    )


async def read_optional(call: StripeCall, request: Awaitable[StripeObject]) -> StripeObject:
    """Return the result of a lookup for a preview, or {} on HTTP 403 or 404."""
    try:
        return await request
    except ProviderError as error:
        # In live mode a missing object is an error, so that no approval is requested for it.
        if error.status not in (403, 404) or (call.resource.is_live() and "No such " in error.message):
            raise
        return {}


async def find_in_list(
    call: StripeCall, collection: str, object_id: str, expand: Mapping[str, str]
) -> StripeObject:
    """Like `retrieve_object`, but using only the list endpoint."""

    async def search_page(starting_after: str | None) -> StripeObject | None:
        response = await read_list(
            call, collection, {"limit": 100, "starting_after": starting_after, **expand}
        )
        return next((item for item in response["data"] if item["id"] == object_id), None)

    async def search_list() -> StripeObject:
        if stripe_object := await search_page(None):
            return stripe_object
        # A cursor leaves its own object out, so an older one is reached from its newer neighbour.
        newer_objects = (await read_list(call, collection, {"limit": 1, "ending_before": object_id}))["data"]
        if newer_objects and (stripe_object := await search_page(newer_objects[0]["id"])):
            return stripe_object
        raise OfflocalError(
            f"Stripe does not list {quoted(object_id)} in {call.resource.label()}.",
            "Check the id, and that it is not archived.",
        )

    return await _read_in_mapped_mode(call, object_id, search_list())


async def read_list(call: StripeCall, collection: str, params: Mapping[str, Any]) -> StripeObject:
    response = await call.http.get(f"/v1/{collection}", params=omit_empty(params))
    if not (isinstance(response, dict) and isinstance(response.get("data"), list)):
        raise ProviderError(
            f"Stripe's response has no list of {collection}.", "Check any proxy, then try again."
        )
    return response


def build_array_fields(name: str, values: Iterable[str]) -> dict[str, str]:
    """Encode a list as Stripe's query and form parameters do."""
    return {f"{name}[{index}]": value for index, value in enumerate(values)}


def omit_empty(fields: Mapping[str, Any]) -> StripeObject:
    """Stripe reads an empty text as "clear this field"."""
    return {name: value for name, value in fields.items() if value not in (None, "")}


async def _read_in_mapped_mode(
    call: StripeCall, object_id: str, request: Awaitable[StripeObject]
) -> StripeObject:
    live = call.resource.is_live()
    try:
        stripe_object = await request
        if stripe_object.get("livemode", live) == live:
            return stripe_object
    except ProviderError as error:
        if "similar object exists in" not in error.message:
            raise
    raise OutOfScope(
        f"{quoted(object_id)} belongs to {'test' if live else 'live'} mode, "
        f"but {call.environment.name} is mapped to {call.resource.label()}.",
        "Ids differ between modes. List this environment's own, or name the other environment.",
    )
