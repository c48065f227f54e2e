"""The stored records that describe projects and who may use them."""

import json
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from offlocal.models.enums import Effect, Kind, Role
from offlocal.utils.times import create_timestamp, iso, now

type Origin = Literal["agent", "person", "config", "config_rule", "invalid_config", "unlock"]
"""For a rule: `config` can only tighten, `config_rule` is one of `policy.rules` that a person has applied,
and `invalid_config` holds while the file cannot be read."""

DEFAULT_COMPONENT = "default"
"""How a call names the mapping that has no component, when other mappings have one."""


def generate_id(prefix: str) -> str:
    return f"{prefix}_{secrets.token_hex(6)}"


def build_content_key(effect: Effect, match: Mapping[str, Any], *details: object) -> tuple[Any, ...]:
    """Equal for two rules that decide alike."""
    return effect, frozenset(match.items()), *details


def join_names(*names: str | None) -> str:
    """Join the names that are set, as in `acme-crm/staging`."""
    return "/".join(filter(None, names))


@dataclass(frozen=True, kw_only=True)
class Record:
    id: str
    created_at: str = field(default_factory=create_timestamp)


@dataclass(frozen=True, kw_only=True)
class Project(Record):
    slug: str
    name: str
    description: str | None = None


@dataclass(frozen=True, kw_only=True)
class Environment(Record):
    project_id: str
    name: str
    kind: Kind
    branch: str | None = None


@dataclass(frozen=True, kw_only=True)
class ResourceMapping(Record):
    """A replacement gets a new id, so that no approval carries over to another resource."""

    environment_id: str
    provider: str
    resource: Mapping[str, Any]
    component: str | None = None
    account: str | None = None
    origin: Origin
    confirmed: bool

    @property
    def name(self) -> str:
        return join_names(self.provider, self.component)

    def describe(self) -> str:
        account = f" (account {self.account})" if self.account else ""
        return " ".join([self.name, *map(str, self.resource.values())]) + account


@dataclass(frozen=True, kw_only=True)
class DeclaredMapping(Record):
    """A mapping in config.yaml that no person has applied. It routes no call, but its policy counts."""

    project: str
    environment: str
    kind: Kind
    provider: str
    resource: Mapping[str, Any]

    def get_content_key(self) -> tuple[str, ...]:
        return (
            self.project,
            self.environment,
            self.kind,
            self.provider,
            json.dumps(self.resource, sort_keys=True),
        )

    def describe(self) -> str:
        fields = " ".join(map(str, self.resource.values()))
        return f"{self.project}/{self.environment} ({self.kind}) {self.provider} {fields}".strip()


@dataclass(frozen=True, kw_only=True)
class Rule(Record):
    effect: Effect
    match: Mapping[str, Any]
    priority: int = 100
    description: str | None = None
    expires_at: str | None = None
    condition: str | None = None
    """Its `when`."""
    origin: Origin

    def get_content_key(self) -> tuple[Any, ...]:
        return build_content_key(self.effect, self.match, self.priority, self.condition, self.expires_at)

    @property
    def is_from_config(self) -> bool:
        return self.origin in ("config", "config_rule", "invalid_config")

    @property
    def is_expired(self) -> bool:
        return self.expires_at is not None and self.expires_at <= iso(now())


@dataclass(frozen=True, kw_only=True)
class ProviderDefinition(Record):
    """A provider that a person defined. Every change gives it a new id."""

    kind: str
    """The factory that builds it."""
    name: str
    definition: Mapping[str, Any]
    origin: Origin


@dataclass(frozen=True, kw_only=True)
class Note(Record):
    project_id: str
    environment: str | None
    note: str
    tags: list[str]
    author: str


@dataclass(frozen=True, kw_only=True)
class Token(Record):
    name: str
    role: Role
    projects: frozenset[str] | None = None
    """The project slugs to which it is limited, or None for all projects."""
    revoked_at: str | None = None


@dataclass(frozen=True, kw_only=True)
class PendingWrite(Record):
    """A write that is in flight or whose outcome is unknown. Its id is its idempotency key."""

    digest: str


@dataclass(frozen=True)
class ProjectEnvironment:
    project: Project
    environment: Environment

    def __str__(self) -> str:
        return f"{self.project.slug}/{self.environment.name}"


LOCAL = ProjectEnvironment(
    Project(id="local", slug="local", name="This machine"),
    Environment(id="local", project_id="local", name="local", kind="development"),
)
"""The environment in which local providers run when no project is involved."""
