"""The shop's settings, from the environment. `demo.env` has the values for a demonstration."""

import os
from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    database: str
    tax_rate: float
    payment_api_key: str


def load_settings() -> Settings:
    return Settings(
        database=os.environ.get("DEMO_DATABASE", "shop.db"),
        tax_rate=float(os.environ.get("DEMO_TAXRATE", "0")),
        payment_api_key=os.environ.get("DEMO_PAYMENT_API_KEY", ""),
    )
