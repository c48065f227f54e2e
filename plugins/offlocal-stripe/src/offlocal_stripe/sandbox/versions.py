"""The response shapes of each Stripe-Version. Objects are stored in the current shape."""

import re
from typing import Any

from offlocal_stripe.objects import StripeObject
from offlocal_stripe.sandbox.state import ApiError, ModeState

_ACCOUNT_DEFAULT_VERSION = "2023-08-16"
# The version that moved fields of invoices, invoice lines, payments and subscriptions.
_BASIL_RELEASE_DATE = "2025-03-31"
_MARKETING_FEATURES_DATE = "2024-04-10"


def parse_version(header: str | None) -> str:
    """Return the release date of a Stripe-Version header, or of the account's default version."""
    match = re.fullmatch(r"(\d{4}-\d\d-\d\d)(\.[a-z]+)?", header or _ACCOUNT_DEFAULT_VERSION)
    if not match:
        raise ApiError(400, f"Invalid Stripe API version: {header}")
    return match[1]


def serialize_for_version(state: ModeState, value: Any, version: str) -> Any:
    if version >= _BASIL_RELEASE_DATE or not isinstance(value, dict | list):
        return value
    if isinstance(value, list):
        return [serialize_for_version(state, item, version) for item in value]
    fields = _convert_to_pre_basil(state, dict(value))
    if "marketing_features" in fields and version < _MARKETING_FEATURES_DATE:
        fields["features"] = fields.pop("marketing_features")
    return {name: serialize_for_version(state, field, version) for name, field in fields.items()}


def _convert_to_pre_basil(state: ModeState, fields: StripeObject) -> StripeObject:
    links = [
        (link["invoice"], link["payment"]["payment_intent"]) for link in state.objects["invoice_payments"]
    ]
    match fields.get("object"):
        case "invoice":
            fields["subscription"] = fields.pop("parent")["subscription_details"]["subscription"]
            fields["payment_intent"] = dict(links).get(fields["id"])
            fields |= {"paid": fields["status"] == "paid", "paid_out_of_band": False, "total_tax_amounts": []}
        case "line_item":
            fields["price"] = state.get_object("prices", fields.pop("pricing")["price_details"]["price"])
            fields |= {"proration": False, "type": "subscription"}
        case "payment_intent":
            fields["invoice"] = {payment_id: invoice_id for invoice_id, payment_id in links}.get(fields["id"])
        case "subscription":
            item = fields["items"]["data"][0]
            fields |= {name: item[name] for name in ("current_period_start", "current_period_end")}
        case "subscription_item":
            del fields["current_period_start"], fields["current_period_end"]
    return fields
