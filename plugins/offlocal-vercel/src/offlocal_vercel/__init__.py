"""Vercel for offlocal. Importing a module registers its actions and hooks."""

from offlocal_vercel import (  # noqa: F401
    deploy,
    deployments,
    discovery,
    domains,
    errors,
    events,
    health,
    logs,
    project,
    promotion,
    traffic,
    variable_inventory,
    variables,
)
from offlocal_vercel.plugin import provider
lazy from offlocal_vercel.commands import build_command_spec

__all__ = ["provider"]

provider.commands(lambda: build_command_spec())
