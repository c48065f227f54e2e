from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from offlocal_stripe.money import format_amount, format_terms


@pytest.mark.parametrize(
    ("minor", "currency", "expected"),
    [
        (1900, "usd", "19.00 USD"),
        (5, "EUR", "0.05 EUR"),
        (0, "usd", "0.00 USD"),
        (-250, "gbp", "-2.50 GBP"),
        (1900, "jpy", "1900 JPY"),
        (50000, "krw", "50000 KRW"),
        (5120, "kwd", "5.120 KWD"),
        (500, "isk", "5.00 ISK"),
        (500, "ugx", "5.00 UGX"),
        (1045, "huf", "10.45 HUF"),
        ("0.05", "usd", "0.0005 USD"),
        ("0.000000000001", "jpy", "0.000000000001 JPY"),
        ("2000.000", "usd", "20.00 USD"),
    ],
)
def test_an_amount_is_shown_in_its_currency(minor, currency, expected):
    assert format_amount(minor, currency) == expected


@settings(derandomize=True, deadline=None)
@given(st.decimals(-(10**12), 10**12, places=12), st.sampled_from([("jpy", 1), ("usd", 100), ("bhd", 1000)]))
def test_no_amount_is_rounded(minor, unit):
    currency, factor = unit
    assert Decimal(format_amount(minor, currency).split()[0]) * factor == minor


TIERS = [{"up_to": 5, "unit_amount": 0}, {"up_to": None, "unit_amount": 200, "flat_amount": 1000}]


@pytest.mark.parametrize(
    ("price", "quantity", "expected"),
    [
        ({"unit_amount": 0}, 1, "0.00 USD once"),
        ({"unit_amount": 1900}, 3, "57.00 USD (3 x 19.00 USD) once"),
        (
            {"unit_amount": 9, "recurring": {"interval": "month", "interval_count": 3}},
            1,
            "0.09 USD every 3 months",
        ),
        (
            {"unit_amount_decimal": "0.5", "recurring": {"interval": "day", "usage_type": "metered"}},
            1,
            "0.005 USD every day, metered",
        ),
        (
            {"unit_amount": 500, "transform_quantity": {"divide_by": 10}},
            20,
            "20 units at 5.00 USD per 10 units once",
        ),
        ({"custom_unit_amount": {"minimum": 100}}, 1, "the customer's choice of USD once"),
        (
            {"billing_scheme": "tiered", "tiers_mode": "volume", "tiers": TIERS},
            1,
            "volume tiers (up to 5: free; beyond: 2.00 USD each + 10.00 USD flat) once",
        ),
    ],
)
def test_each_kind_of_price_is_formatted(price, quantity, expected):
    assert format_terms({"currency": "usd", **price}, quantity) == expected
