"""Format amounts. Stripe's minor unit is not always the ISO 4217 one."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

# ISK and UGX have no fractions, yet Stripe counts them in hundredths, so they are not here.
_DECIMALS = {
    **dict.fromkeys("bif clp djf gnf jpy kmf krw mga pyg rwf vnd vuv xaf xof xpf".split(), 0),  # noqa: SIM905
    **dict.fromkeys(["bhd", "jod", "kwd", "omr", "tnd"], 3),
}


def _reject_boolean(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("expected a whole number of minor units, such as cents")
    return value


Currency = Annotated[str, Field(pattern=r"^[A-Za-z]{3}$"), AfterValidator(str.lower)]
Amount = Annotated[
    int,
    Field(ge=0, lt=10**12, description="Minor units: 1900 is 19 USD, 1900 JPY"),
    BeforeValidator(_reject_boolean),
]
Quantity = Annotated[int, Field(ge=1, lt=10**6)]


def format_amount(minor_units: int | str | Decimal, currency: str) -> str:
    """Never rounded: a price may be a fraction of the minor unit."""
    decimals = _DECIMALS.get(currency.lower(), 2)
    amount = Decimal(minor_units).scaleb(-decimals)
    required_decimals = len(f"{amount:f}".partition(".")[2].rstrip("0"))
    return f"{amount:.{max(decimals, required_decimals)}f} {currency.upper()}"


def format_amount_field(stripe_object: dict[str, Any], field: str) -> str | None:
    """One of an object's amounts, in its currency."""
    minor_units, currency = stripe_object.get(field), stripe_object.get("currency")
    if minor_units is None:
        return None
    return format_amount(minor_units, currency) if currency else f"{minor_units} minor units"


def format_price_arguments(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """Show `unit_amount` in its currency, unless either is a reference to an earlier step's result."""
    unit_amount, currency = str(arguments.get("unit_amount")), str(arguments.get("currency"))
    if not (unit_amount.isdecimal() and currency.isalpha()):
        return dict(arguments)
    other_arguments = {
        name: value for name, value in arguments.items() if name not in ("unit_amount", "currency")
    }
    return {"amount": format_amount(unit_amount, currency), **other_arguments}


def format_terms(price: dict[str, Any], quantity: int = 1) -> str:
    """Describe a price's amount and interval, without any id."""
    if "currency" not in price:
        return "an amount that Stripe does not show"
    text = _format_charge(price, quantity)
    if recurring := price.get("recurring"):
        count, interval = recurring.get("interval_count", 1), recurring["interval"]
        text += f" every {interval}" if count == 1 else f" every {count} {interval}s"
        return text + (", metered" if recurring.get("usage_type") == "metered" else "")
    return f"{text}, recurring" if is_recurring(price) else f"{text} once"


def build_price_facts(price: dict[str, Any], quantity: int) -> dict[str, Any]:
    """A price that is tiered, metered or sold in packages has no amount that is known beforehand."""
    is_metered = (price.get("recurring") or {}).get("usage_type") == "metered"
    unit_amount = None if is_metered or price.get("transform_quantity") else price.get("unit_amount")
    return {"amount": unit_amount and unit_amount * quantity, "currency": price.get("currency")}


def is_recurring(price: dict[str, Any]) -> bool:
    return bool(price.get("recurring")) or price.get("type") == "recurring"


def _format_charge(price: dict[str, Any], quantity: int) -> str:
    currency, unit = price["currency"], _get_decimal_amount(price, "unit_amount")
    quantity_transform = price.get("transform_quantity")
    if price.get("billing_scheme") == "tiered":
        tiers = "; ".join(_format_tier(tier, currency) for tier in price.get("tiers") or [])
        text = f"{price.get('tiers_mode') or ''} tiers ({tiers or currency.upper()})".lstrip()
    elif unit is None:
        amount_description = (
            "the customer's choice" if price.get("custom_unit_amount") else "an unstated amount"
        )
        text = f"{amount_description} of {currency.upper()}"
    elif quantity_transform:
        text = f"{format_amount(unit, currency)} per {quantity_transform['divide_by']} units"
    else:
        total = format_amount(unit * quantity, currency)
        return total if quantity == 1 else f"{total} ({quantity} x {format_amount(unit, currency)})"
    return text if quantity == 1 else f"{quantity} units at {text}"


def _format_tier(tier: dict[str, Any], currency: str) -> str:
    parts = {
        "each": _get_decimal_amount(tier, "unit_amount"),
        "flat": _get_decimal_amount(tier, "flat_amount"),
    }
    cost = " + ".join(f"{format_amount(part, currency)} {label}" for label, part in parts.items() if part)
    upper_bound = f"up to {tier['up_to']}" if tier.get("up_to") else "beyond"
    return f"{upper_bound}: {cost or 'free'}"


def _get_decimal_amount(stripe_object: dict[str, Any], field: str) -> Decimal | None:
    amount = stripe_object.get(field)
    amount = stripe_object.get(f"{field}_decimal") if amount is None else amount
    return None if amount is None else Decimal(amount)
