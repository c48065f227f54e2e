"""Plan the products and prices that one mode lacks. Ids differ between modes, so lookup keys are matched."""

from collections.abc import Sequence
from typing import Any

from offlocal.plugin import ReleasePlan, ReleaseStep, StepResult, quoted, together
from offlocal_stripe.catalog import PRICE_EXPANSIONS, get_product_name, is_price_active
from offlocal_stripe.declaration import provider
from offlocal_stripe.money import format_terms
from offlocal_stripe.objects import StripeObject, get_expanded, get_id, list_all, omit_empty
from offlocal_stripe.resource import StripeCall

_EXPANSIONS = {**PRICE_EXPANSIONS, "expand[2]": "data.currency_options"}
_UNCOPIED_FIELDS = (
    "nickname",
    "metadata",
    "images",
    "marketing_features",
    "tax_code",
    "statement_descriptor",
)
_MAX_LISTED_PRICES = 5


@provider.export_state
async def export_state(call: StripeCall) -> list[StripeObject]:
    """Return the active prices, oldest first."""
    prices = await list_all(call, "prices", {"active": True, **_EXPANSIONS})
    return [_export_price(price) for price in reversed(prices) if is_price_active(price)]


@provider.plan_release
async def plan_release(call: StripeCall, source: Sequence[StripeObject]) -> ReleasePlan:
    # An archived price may still hold its lookup key.
    price_objects, products = await together(
        list_all(call, "prices", _EXPANSIONS), list_all(call, "products", {"active": True})
    )
    prices = list(map(_export_price, price_objects))
    prices_by_key = {price["lookup_key"]: price for price in prices if price["lookup_key"]}
    product_ids = _match_products_by_key(source, prices_by_key, products)
    steps: list[ReleaseStep] = []
    manual_steps = _describe_prices_without_key(source, prices)
    for price in source:
        key, product = price["lookup_key"], price["product"]
        current = prices_by_key.get(key)
        if not key or (current and current["is_active"] and current["terms"] == price["terms"]):
            continue
        if not price["arguments"]:
            manual_steps.append(
                f"Create the price {quoted(key)} in Stripe's Dashboard: {_label_price(price)}."
            )
            continue
        uncopied_fields = price["uncopied_fields"]
        if product["id"] not in product_ids:
            same_name_ids = [item["id"] for item in products if item.get("name") == product["name"]]
            if len(same_name_ids) > 1:
                manual_steps.append(
                    f"Create the price {quoted(key)} separately: "
                    f"several products are named {quoted(product['name'])}."
                )
                continue
            product_ids[product["id"]] = same_name_ids[0] if same_name_ids else StepResult(len(steps), "id")
            if not same_name_ids:
                steps.append(
                    ReleaseStep(
                        "create_stripe_product",
                        omit_empty({"name": product["name"], "description": product["description"]}),
                    )
                )
                uncopied_fields = [
                    *uncopied_fields,
                    *(f"product {name}" for name in product["uncopied_fields"]),
                ]
        transfer = {"transfer_lookup_key": True} if current else {}
        steps.append(
            ReleaseStep(
                "create_stripe_price",
                {"product": product_ids[product["id"]], **price["arguments"], **transfer},
            )
        )
        if uncopied_fields:
            manual_steps.append(
                f"For the price {quoted(key)}, set in Stripe's Dashboard: {', '.join(uncopied_fields)}."
            )
    return ReleasePlan(steps, manual_steps)


def _export_price(price: StripeObject) -> StripeObject:
    product = get_expanded(price.get("product"))
    return {
        "lookup_key": price.get("lookup_key"),
        "terms": format_terms(price),
        "is_active": is_price_active(price),
        "arguments": _build_price_arguments(price),
        "uncopied_fields": _list_uncopied_fields(price),
        "product": {
            "id": get_id(price.get("product")),
            "name": get_product_name(price),
            "description": product.get("description"),
            "uncopied_fields": _list_uncopied_fields(product),
        },
    }


def _list_uncopied_fields(stripe_object: StripeObject) -> list[str]:
    return [name for name in _UNCOPIED_FIELDS if stripe_object.get(name)]


def _build_price_arguments(price: StripeObject) -> StripeObject | None:
    """Return None for a price that create_stripe_price cannot reproduce, such as a tiered or metered one."""
    recurring = get_expanded(price.get("recurring"))
    if (
        price.get("unit_amount") is None
        or price.get("transform_quantity")
        or recurring.get("usage_type") == "metered"
        or len(get_expanded(price.get("currency_options"))) > 1
    ):
        return None
    interval_count, tax_behavior = recurring.get("interval_count"), price.get("tax_behavior")
    return omit_empty(
        {
            **{name: price.get(name) for name in ("currency", "unit_amount", "lookup_key")},
            "recurring_interval": recurring.get("interval"),
            "interval_count": None if interval_count == 1 else interval_count,
            "tax_behavior": None if tax_behavior == "unspecified" else tax_behavior,
        }
    )


def _match_products_by_key(
    source: Sequence[StripeObject], prices_by_key: dict[str, StripeObject], products: Sequence[StripeObject]
) -> dict[str, Any]:
    """Map source product ids to active target products through shared lookup keys, whatever their names."""
    active_ids = {product["id"] for product in products}
    return {
        price["product"]["id"]: match["product"]["id"]
        for price in source
        if (match := prices_by_key.get(price["lookup_key"])) and match["product"]["id"] in active_ids
    }


def _describe_prices_without_key(source: Sequence[StripeObject], prices: Sequence[StripeObject]) -> list[str]:
    """Test mode collects experiments, so only a lookup key marks a price as part of a release."""
    existing_labels = {_label_price(price) for price in prices if price["is_active"]}
    labels = [
        label
        for price in source
        if not price["lookup_key"] and (label := _label_price(price)) not in existing_labels
    ]
    if not labels:
        return []
    suffix = f"; and {len(labels) - _MAX_LISTED_PRICES} more" if labels[_MAX_LISTED_PRICES:] else ""
    return [
        f"These prices have no lookup_key, so they are not released: "
        f"{'; '.join(labels[:_MAX_LISTED_PRICES])}{suffix}."
    ]


def _label_price(price: StripeObject) -> str:
    return f"{price['product']['name']} at {price['terms']}"
