"""The values that policy is written in."""

import re
from enum import StrEnum
from typing import Literal, get_args

# Plain assignments, because `get_args` of a `type` alias is empty. Literals, because plugins pass strings.
Capability = Literal["read", "write", "deploy", "env_change", "delete", "destructive_sql"]
Kind = Literal["development", "staging", "production"]
Effect = Literal["allow", "approval_required", "block"]

CAPABILITIES: tuple[Capability, ...] = get_args(Capability)
KINDS: tuple[Kind, ...] = get_args(Kind)
EFFECTS: tuple[Effect, ...] = get_args(Effect)
"""Ordered from the most permissive to the strictest."""
DESTRUCTIVE_CAPABILITIES: tuple[Capability, ...] = ("delete", "destructive_sql")
MAX_SQL_CHARACTERS = 262_144

_PRODUCTION_PATTERN = re.compile(r"prod|prd|live")
_STAGING_WORDS = {"staging", "stage", "stg", "preview", "qa", "uat", "test", "testing"}
_DEVELOPMENT_WORDS = {"development", "develop", "dev", "local"}


class Role(StrEnum):
    AGENT = "agent"
    APPROVER = "approver"
    """May decide approval requests, and otherwise has an agent's rights."""
    ADMIN = "admin"


def kind_of(name: str) -> Kind:
    """Infer an environment's kind from its name. An ambiguous name means production."""
    words = set(re.findall(r"[a-z]+", name.lower()))
    if _PRODUCTION_PATTERN.search(name.lower()):
        return "production"
    if words & _STAGING_WORDS:
        return "staging"
    return "development" if words & _DEVELOPMENT_WORDS else "production"
