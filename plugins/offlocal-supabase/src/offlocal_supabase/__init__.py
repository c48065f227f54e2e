"""Supabase for offlocal, over the Management API."""

from offlocal_supabase import (  # noqa: F401 (importing them declares their actions and hooks)
    advisors,
    branch_merges,
    branches,
    discovery,
    disk,
    events,
    function_deployment,
    functions,
    health,
    logs,
    migrations,
    projects,
    queries,
    releases,
    schema,
    secrets,
    traffic,
)
from offlocal_supabase.plugin import provider
lazy from offlocal_supabase.commands import build_command_spec

__all__ = ["provider"]

provider.commands(lambda: build_command_spec())
