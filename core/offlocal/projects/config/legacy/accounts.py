"""Convert the TypeScript server's connections to accounts."""

import re
from dataclasses import dataclass, field
from typing import Any

from offlocal.auth.credentials import format_login_command, get_account_variable, normalize_account
from offlocal.errors import OfflocalError, quoted
from offlocal.plugin import ProviderSpec
from offlocal.projects.config.legacy.files import Json, LegacyConnection, LegacyMapping
from offlocal.projects.projects import build_slug
from offlocal.utils.validation import validate_model


@dataclass
class AccountResolver:
    connections: list[Json]
    advice: dict[str, None] = field(default_factory=dict)
    """What a person has to set before the accounts work."""

    def resolve_mapping(
        self, mapping: LegacyMapping, spec: ProviderSpec
    ) -> tuple[dict[str, Any], str | None]:
        """Return the mapping's resource and account. The account has the token of its connection."""
        resource = {key: value for key, value in mapping.resource.items() if value not in (None, "")}
        if resource.pop("provider", spec.name) != spec.name:
            raise OfflocalError("Its resource is another provider's.")
        provider_connections = [
            record
            for record in self.connections
            if build_slug(str(record.get("provider"))) == build_slug(spec.name)
        ]
        # With no id, the TypeScript server used the provider's first connection.
        record = next(
            (
                record
                for record in provider_connections
                if mapping.connection_id in (None, "", record.get("id"))
            ),
            None,
        )
        if record is None:
            if mapping.connection_id:
                raise OfflocalError("Its connection is not in the file, so its token is unknown.")
            return resource, None
        connection = validate_model(LegacyConnection, record, subject="Its connection", noun="key")
        if connection.provider != spec.name:
            raise OfflocalError(
                f"Its connection spells the provider {quoted(connection.provider)}, so its token is unknown."
            )
        for key, value in (connection.scope or {}).items():
            if value and (name := key.removeprefix(spec.name)) != key:
                resource.setdefault(name[:1].lower() + name[1:], value)
        return resource, self._resolve_account(connection, provider_connections, spec)

    def _resolve_account(
        self, connection: LegacyConnection, siblings: list[Json], spec: ProviderSpec
    ) -> str | None:
        variable = connection.auth.env_var
        base, _, suffix = variable.partition("__")
        if base in spec.credentials:
            return normalize_account(suffix) if suffix else None
        label = _build_account_name(connection.label)
        is_label_shared = (
            sum(_build_account_name(str(sibling.get("label"))) == label for sibling in siblings) > 1
        )
        account = normalize_account(label if label and not is_label_shared else _build_account_name(variable))
        names = " or ".join(get_account_variable(name, account) for name in spec.credentials)
        login_command = format_login_command(spec.name, account)
        self.advice[f"{variable} is no longer read. Set {names} to its value, or run `{login_command}`."] = (
            None
        )
        return account


def _build_account_name(text: str) -> str:
    return "-".join(re.findall(r"[a-z0-9]{1,40}", text.lower())[:8])
