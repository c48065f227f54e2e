"""Describe a secret argument to the person, and warn if it belongs to another environment."""

import re
from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import urlsplit

from offlocal.auth.principal import Principal
from offlocal.models.records import ProjectEnvironment
from offlocal.redaction import ValueClassification
from offlocal.targets.target import Target

# A shorter identifier, such as `main`, would match by accident.
_MIN_IDENTIFIER_LENGTH = 12
_NON_PRODUCTION_WORDS = frozenset(("staging", "stage", "stg", "preview", "sandbox", "dev", "localhost"))
_LOOPBACK_HOSTS = ("127.0.0.1", "0.0.0.0", "::1")


def describe_value(value: str, classification: ValueClassification, keyring_name: str | None) -> str:
    """A value that is recognisably no secret is shown. One from the keyring never is."""
    if not classification.is_secret and keyring_name is None:
        return value
    parts = [f"{len(value)} characters", classification.kind]
    parts.append(f"kept in the keyring as {keyring_name}" if keyring_name else classification.public_part)
    return f"(hidden, {', '.join(filter(None, parts))})"


def find_environment_mismatch(
    value: str, classification: ValueClassification, target: Target, principal: Principal
) -> str | None:
    project_env = target.project_env
    kind = project_env.environment.kind
    is_production = kind == "production"
    if classification.mode == ("test" if is_production else "live"):
        return f"This is a {classification.mode}-mode value, but {project_env} is of the kind {kind}."
    text = f"{value} {classification.public_part or ''}"
    own_identifiers = {identifier for _, identifier in _iterate_identifiers(target, project_env)}
    for other_env in target.catalog.environments_by_id.values():
        for provider, identifier in _iterate_identifiers(target, other_env):
            if identifier in text and identifier not in own_identifiers:
                owner = (
                    other_env if principal.can_access_project(other_env.project.slug) else "another project"
                )
                return f"This value names the {provider} resource of {owner}, not that of {project_env}."
    if is_production and _has_non_production_host(value):
        return f"The host in this value is not named like a production host, but {project_env} is production."
    return None


def _iterate_identifiers(target: Target, project_env: ProjectEnvironment) -> Iterator[tuple[str, str]]:
    for mapping in target.catalog.list_mappings(project_env):
        for field in mapping.resource.values():
            if isinstance(field, str) and len(field) >= _MIN_IDENTIFIER_LENGTH:
                yield mapping.provider, field


def _has_non_production_host(value: str) -> bool:
    with suppress(ValueError):
        host = urlsplit(value.strip()).hostname or ""
        # The last label is a top-level domain, such as `.dev`.
        words = re.split(r"[.-]", host.rpartition(".")[0] or host)
        return host in _LOOPBACK_HOSTS or not _NON_PRODUCTION_WORDS.isdisjoint(words)
    return False
