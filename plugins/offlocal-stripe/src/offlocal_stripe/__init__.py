"""Stripe for offlocal."""

from offlocal_stripe import (  # noqa: F401 (importing them declares their actions and hooks)
    account,
    catalog,
    checkout,
    customers,
    events,
    health,
    invoices,
    payments,
    releases,
    subscriptions,
    traffic,
    webhook_changes,
    webhooks,
)
from offlocal_stripe.declaration import provider
lazy from offlocal_stripe.commands import build_command_spec

__all__ = ["provider"]

provider.commands(lambda: build_command_spec())
