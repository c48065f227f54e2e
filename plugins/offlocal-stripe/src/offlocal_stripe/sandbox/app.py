"""The sandbox's HTTP layer: keys, versions, lists, idempotency and errors."""

from collections.abc import Callable, Mapping
from fnmatch import fnmatchcase
from urllib.parse import parse_qsl

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from offlocal_stripe.objects import StripeObject
from offlocal_stripe.sandbox.state import (
    ApiError,
    Form,
    ModeState,
    NotFoundError,
    build_list,
    get_array_field,
)
from offlocal_stripe.sandbox.versions import parse_version, serialize_for_version

_LISTABLE_COLLECTIONS = (
    "products",
    "prices",
    "customers",
    "subscriptions",
    "invoices",
    "invoice_payments",
    "payment_intents",
    "charges",
    "events",
    "webhook_endpoints",
)
_CREATABLE_COLLECTIONS = (
    "products",
    "prices",
    "customers",
    "subscriptions",
    "refunds",
    "payment_links",
    "webhook_endpoints",
)
_EXPANDABLE_FIELDS = {"product": "products", "latest_charge": "charges"}
_FILTERS: dict[str, Callable[[StripeObject, str], bool]] = {
    "active": lambda item, value: item["active"] == (value == "true"),
    "created[gte]": lambda item, value: item["created"] >= int(value),
    "created[lt]": lambda item, value: item["created"] < int(value),
    "customer": lambda item, value: item["customer"] == value,
    "delivery_success": lambda item, value: (item["pending_webhooks"] == 0) == (value == "true"),
    "email": lambda item, value: item["email"] == value,
    "price": lambda item, value: any(line["price"]["id"] == value for line in item["items"]["data"]),
    "product": lambda item, value: item["product"] == value,
    "status": lambda item, value: value in ("all", item["status"]),
    "subscription": lambda item, value: (
        (item["parent"]["subscription_details"] if "parent" in item else item)["subscription"] == value
    ),
    "payment_intent": lambda item, value: item["payment_intent"] == value,
    "invoice": lambda item, value: item["invoice"] == value,
    "payment[payment_intent]": lambda item, value: item["payment"]["payment_intent"] == value,
    "type": lambda item, value: fnmatchcase(item["type"], value),
}


def build_app(states: Mapping[str, ModeState]) -> Starlette:
    """`states` holds each mode under its key."""

    async def handle_request(request: Request) -> Response:
        state = states.get(request.headers.get("authorization", "").removeprefix("Bearer "))
        try:
            if state is None:
                raise ApiError(401, "Invalid API Key provided.")
            return await _respond_idempotently(state, request)
        except ApiError as error:
            if isinstance(error, NotFoundError):
                for other_state in states.values():
                    if any(item["id"] == error.object_id for item in other_state.objects[error.collection]):
                        error.detail["message"] += f"; a similar object exists in {other_state.mode} mode."
            return JSONResponse({"error": error.detail}, error.status)

    return Starlette(routes=[Route("/v1/{path:path}", handle_request, methods=["GET", "POST", "DELETE"])])


async def _respond_idempotently(state: ModeState, request: Request) -> Response:
    path = request.path_params["path"].split("/")
    form = dict(parse_qsl((await request.body()).decode() or request.url.query, keep_blank_values=True))
    key = request.headers.get("idempotency-key") if request.method == "POST" else None
    if key and key in state.replays:
        original_request, body = state.replays[key]
        if original_request != (path, form):
            raise ApiError(400, "This key was used with other parameters.", type="idempotency_error")
        return Response(body, media_type="application/json", headers={"Idempotent-Replayed": "true"})
    version = parse_version(request.headers.get("stripe-version"))
    result = _route_request(state, request.method, path, form)
    response = JSONResponse(serialize_for_version(state, result, version))
    if key:
        state.replays[key] = ((path, form), bytes(response.body))
    return response


def _route_request(state: ModeState, method: str, path: list[str], form: Form) -> StripeObject:
    match method, path:
        case "GET", ["account"]:
            return state.account
        case "GET", ["balance"]:
            return state.get_balance()
        case "GET", [collection] if collection in _LISTABLE_COLLECTIONS:
            return _list_objects(state, collection, form)
        case "GET", [collection, object_id] if collection in _LISTABLE_COLLECTIONS:
            return _expand_fields(state, state.get_object(collection, object_id), set(form.values()))
        case "POST", [collection] if collection in _CREATABLE_COLLECTIONS:
            create: Callable[[Form], StripeObject] = getattr(state, f"create_{collection.removesuffix('s')}")
            return create(form)
        case "POST", ["products" | "subscriptions" | "webhook_endpoints" as collection, object_id]:
            update: Callable[[str, Form], StripeObject] = getattr(
                state, f"update_{collection.removesuffix('s')}"
            )
            return update(object_id, form)
        case "GET", ["checkout", "sessions"]:
            return _list_objects(state, "checkout.sessions", form) | {"url": "/v1/checkout/sessions"}
        case "DELETE", ["subscriptions", object_id]:
            return state.cancel_subscription(object_id)
    raise ApiError(404, "Unrecognized request URL.")


def _expand_fields(state: ModeState, item: StripeObject, fields: set[str]) -> StripeObject:
    expanded = {
        field: state.get_object(collection, item[field])
        for field, collection in _EXPANDABLE_FIELDS.items()
        if field in fields
    }
    if "payments" in fields:  # An invoice has this field only when it is expanded.
        payments = [
            payment for payment in state.objects["invoice_payments"] if payment["invoice"] == item["id"]
        ]
        expanded["payments"] = build_list("/v1/invoice_payments", payments)
    return item | expanded


def _list_objects(state: ModeState, collection: str, query: Form) -> StripeObject:
    rows, limit = state.objects[collection], int(query.get("limit", 10))
    if not 1 <= limit <= 100:
        raise ApiError(400, "limit must be between 1 and 100.", param="limit")
    after, before = query.get("starting_after"), query.get("ending_before")
    if cursor := after or before:
        cursor_index = rows.index(state.get_object(collection, cursor))
        rows = rows[cursor_index + 1 :] if after else rows[:cursor_index]
    for name in query.keys() & _FILTERS:
        rows = [item for item in rows if _FILTERS[name](item, query[name])]
    if event_types := get_array_field(query, "types"):
        rows = [item for item in rows if item["type"] in event_types]
    if lookup_keys := get_array_field(query, "lookup_keys"):
        rows = [item for item in rows if item.get("lookup_key") in lookup_keys]
    fields = {value.removeprefix("data.") for value in query.values() if value.startswith("data.")}
    page_items = [_expand_fields(state, item, fields) for item in (rows[-limit:] if before else rows[:limit])]
    return build_list(f"/v1/{collection}", page_items, has_more=len(rows) > limit)
