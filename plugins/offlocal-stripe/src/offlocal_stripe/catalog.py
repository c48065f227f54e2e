"""Products and prices."""

from collections import Counter
from collections.abc import Iterable
from typing import Annotated, Literal

from pydantic import Field

from offlocal.plugin import Cursor, Id, Limit, OfflocalError, Plan, Text, quoted, together
from offlocal_stripe.declaration import provider
from offlocal_stripe.money import Amount, Currency, format_price_arguments, format_terms
from offlocal_stripe.objects import (
    DEFAULT_PAGE_SIZE,
    StripeObject,
    find_in_list,
    format_timestamp,
    get_expanded,
    get_id,
    list_all,
    list_page,
    omit_empty,
    read_list,
    read_optional,
    retrieve_object,
    select_fields,
)
from offlocal_stripe.plans import build_plan
from offlocal_stripe.resource import StripeCall

LookupKey = Annotated[str, Field(min_length=1, max_length=200)]

PRICE_EXPANSIONS = {"expand[0]": "data.product", "expand[1]": "data.tiers"}


def summarize_product(product: StripeObject) -> StripeObject:
    return select_fields(
        product, "id name description active default_price", created=format_timestamp(product.get("created"))
    )


def summarize_price(price: StripeObject) -> StripeObject:
    return select_fields(
        price,
        "id product active currency unit_amount lookup_key nickname",
        product_name=get_expanded(price.get("product")).get("name"),
        recurring_interval=get_expanded(price.get("recurring")).get("interval"),
        terms=format_terms(price),
    )


def get_product_name(price: StripeObject) -> str:
    return str(get_expanded(price.get("product")).get("name") or get_id(price.get("product")) or price["id"])


async def read_active_price(call: StripeCall, price_id: str) -> StripeObject:
    price = await read_optional(call, find_in_list(call, "prices", price_id, PRICE_EXPANSIONS)) or {
        "id": price_id
    }
    if not is_price_active(price):
        raise OfflocalError(
            f"The price {quoted(price_id)} or its product is archived.", "Pick one from list_stripe_prices."
        )
    return price


@provider.action(capability="read", keywords="catalog plans what do we sell")
async def list_stripe_products(
    call: StripeCall, limit: Limit = DEFAULT_PAGE_SIZE, cursor: Cursor | None = None
) -> StripeObject:
    """List Stripe products."""
    return await list_page(call, "products", summarize_product, limit, cursor)


@provider.action(capability="write", keywords="add new plan item to sell catalog")
async def create_stripe_product(call: StripeCall, name: Text, description: str | None = None) -> Plan:
    """Create a Stripe product."""
    form = {"name": name, "description": description}
    return await build_plan(
        call,
        f"Create the product {quoted(name)}",
        "POST",
        "/v1/products",
        form=form,
        summarize=summarize_product,
        preview=form,
        check_with="list_stripe_products",
    )


@provider.action(capability="write", listed=False, keywords="rename edit archive restore stop selling plan")
async def update_stripe_product(
    call: StripeCall,
    product: Id,
    name: Text | None = None,
    description: Text | None = None,
    active: bool | None = None,
) -> Plan:
    """Change a Stripe product's name or description, or archive it with active=false."""
    if not (form := omit_empty({"name": name, "description": description, "active": active})):
        raise OfflocalError("There is nothing to change.", "Give name, description or active.")
    current = await read_optional(call, retrieve_object(call, "products", product))
    return await build_plan(
        call,
        f"Update the product {quoted(current.get('name', product))}",
        "POST",
        "/v1/products/{}",
        product,
        form=form,
        summarize=summarize_product,
        preview={
            "product": product,
            "from": {field: current.get(field, "unknown") for field in form},
            "to": form,
        },
        side_effects=["It can no longer be bought. Its subscriptions go on."] if active is False else [],
        check_with="list_stripe_products",
    )


@provider.action(capability="read", listed=False, keywords="pricing plans how much does it cost price id")
async def list_stripe_prices(
    call: StripeCall,
    product: Id | None = None,
    active: bool | None = None,
    lookup_key: LookupKey | None = None,
    limit: Limit = DEFAULT_PAGE_SIZE,
    cursor: Cursor | None = None,
) -> StripeObject:
    """List Stripe prices with their amounts and intervals."""
    filters = {"product": product, "active": active, "lookup_keys[0]": lookup_key, **PRICE_EXPANSIONS}
    return await list_page(call, "prices", summarize_price, limit, cursor, filters)


@provider.action(
    capability="write",
    keywords="add one-time recurring product monthly yearly pricing raise lower change the cost",
    format_arguments=format_price_arguments,
)
async def create_stripe_price(
    call: StripeCall,
    product: Id,
    currency: Currency,
    unit_amount: Amount,
    recurring_interval: Literal["day", "week", "month", "year"] | None = None,
    interval_count: Annotated[int, Field(ge=1)] | None = None,
    lookup_key: LookupKey | None = None,
    transfer_lookup_key: bool = False,
    tax_behavior: Literal["inclusive", "exclusive"] | None = None,
) -> Plan:
    """Create a Stripe price."""
    if interval_count and not recurring_interval:
        raise OfflocalError("interval_count needs recurring_interval.", "Give both, or neither.")
    product_object, key_holder = await together(
        read_optional(call, retrieve_object(call, "products", product)), _find_price_by_key(call, lookup_key)
    )
    if key_holder and not transfer_lookup_key:
        raise OfflocalError(
            f"The price {key_holder['id']} ({format_terms(key_holder)}) already has this lookup_key.",
            "Use that price, or pass transfer_lookup_key=true to move the key to the new one.",
        )
    name = product_object.get("name")
    form = {"product": product, "currency": currency, "unit_amount": unit_amount}
    recurring = omit_empty({"interval": recurring_interval, "interval_count": interval_count})
    terms = format_terms({**form, "recurring": recurring})
    options = {
        "lookup_key": lookup_key,
        "transfer_lookup_key": True if lookup_key and transfer_lookup_key else None,
        "tax_behavior": tax_behavior,
    }
    side_effects = ["A price cannot be deleted, nor its amount edited. Subscriptions keep their old price."]
    if key_holder:
        side_effects.append(
            f"The lookup key moves from {key_holder['id']} ({format_terms(key_holder)}), "
            "so code that looks it up charges the new amount at once."
        )
    return await build_plan(
        call,
        f"Create a price of {terms} for {quoted(name or product)}",
        "POST",
        "/v1/prices",
        form={**form, **{f"recurring[{field}]": value for field, value in recurring.items()}, **options},
        summarize=summarize_price,
        preview={"product": f"{name} ({product})" if name else product, "amount": terms, **options},
        facts={"amount": unit_amount, "currency": currency.lower()},
        side_effects=side_effects,
        check_with="list_stripe_prices",
    )


async def _find_price_by_key(call: StripeCall, lookup_key: str | None) -> StripeObject | None:
    if not lookup_key:
        return None
    page = await read_optional(call, read_list(call, "prices", {"lookup_keys[0]": lookup_key}))
    return next((price for price in page.get("data", []) if price.get("lookup_key") == lookup_key), None)


@provider.inventory("products")
async def list_product_names(call: StripeCall) -> list[str]:
    products = await list_all(call, "products", {"active": True})
    return _number_duplicates(product["name"] for product in products)


@provider.inventory("prices")
async def list_price_names(call: StripeCall) -> list[str]:
    """Ids differ between modes, so a price is identified by its product, terms and lookup key."""
    prices = await list_all(call, "prices", {"active": True, **PRICE_EXPANSIONS})
    return _number_duplicates(
        f"{get_product_name(price)}: {format_terms(price)}"
        + (f" [{key}]" if (key := price.get("lookup_key")) else "")
        for price in filter(is_price_active, prices)
    )


def is_price_active(price: StripeObject) -> bool:
    return bool(price.get("active", True) and get_expanded(price.get("product")).get("active", True))


def _number_duplicates(names: Iterable[str]) -> list[str]:
    """Names need not be unique, and a duplicate in one mode alone is a difference."""
    return [
        name if copy_number == 1 else f"{name} (copy {copy_number})"
        for name, count in sorted(Counter(names).items())
        for copy_number in range(1, count + 1)
    ]
