"""The secrets that edge functions read."""

from typing import Any

from offlocal.plugin import Cursor, Limit, OfflocalError, Plan, Secret, VariableName, pick, suggest
from offlocal_supabase.pagination import paginate
from offlocal_supabase.plugin import ProjectCall, provider
from offlocal_supabase.responses import require_list

RESERVED_PREFIX = "SUPABASE_"

_SECRETS_PATH = "/v1/projects/{}/secrets"
_MAX_VALUE_LENGTH = 24_576


async def read_secrets(call: ProjectCall) -> list[dict[str, str]]:
    # Each comes with a digest of its value, against which a guess could be tested.
    secrets = require_list(await call.http.get(_SECRETS_PATH, call.resource.project_ref))
    return [pick(secret, "name", "updated_at") for secret in secrets]


@provider.inventory("secrets")
async def read_secret_names(call: ProjectCall) -> list[str]:
    return sorted(secret["name"] for secret in await read_secrets(call))


@provider.action(capability="read", listed=False, keywords="edge function environment variables env names")
async def list_supabase_secrets(
    call: ProjectCall, limit: Limit = 100, cursor: Cursor | None = None
) -> dict[str, Any]:
    """List the names of the edge functions' secrets, never their values."""
    return paginate("names", await read_secret_names(call), limit, cursor)


@provider.action(
    capability="env_change",
    listed=False,
    keywords="add rotate edge function environment variable env api key",
)
async def set_supabase_secret(call: ProjectCall, key: VariableName, value: Secret) -> Plan:
    """Create or replace a secret of the edge functions."""
    _reject_reserved_name(key)
    if len(value) > _MAX_VALUE_LENGTH:
        raise OfflocalError(
            f"value has {len(value)} characters, and Supabase accepts {_MAX_VALUE_LENGTH}.",
            "Use a shorter value.",
        )

    async def perform() -> dict[str, Any]:
        body = [{"name": key, "value": value}]
        await call.http.request("POST", _SECRETS_PATH, call.resource.project_ref, json=body)
        return {"name": key, "set": True}

    async def estimate() -> dict[str, Any]:
        return {"replaces_a_value": key in await read_secret_names(call)}

    return Plan(
        f"Set the function secret {key}",
        perform,
        preview={"name": key},
        facts={"variable": key},
        side_effects=[
            "Every edge function of the project sees it, with no new deployment.",
            "Any current value is overwritten, and cannot be read back.",
        ],
        estimate=estimate,
        check_with="list_supabase_secrets shows a new name; setting the same value again is harmless.",
    )


@provider.action(
    capability="delete", listed=False, keywords="remove unset edge function environment variable"
)
async def delete_supabase_secret(call: ProjectCall, key: VariableName) -> Plan:
    """Delete a secret of the edge functions."""
    _reject_reserved_name(key)
    if key not in (names := await read_secret_names(call)):
        raise OfflocalError(f"The project has no secret {key}.", suggest(key, names))

    async def perform() -> dict[str, Any]:
        await call.http.request("DELETE", _SECRETS_PATH, call.resource.project_ref, json=[key])
        return {"name": key, "deleted": True}

    return Plan(
        f"Delete the function secret {key}",
        perform,
        preview={"name": key},
        facts={"variable": key},
        side_effects=["Every edge function of the project loses it, with no new deployment."],
        irreversible="Its value cannot be read back.",
        check_with=f"Look for {key} with list_supabase_secrets.",
    )


def _reject_reserved_name(key: str) -> None:
    if key.startswith(RESERVED_PREFIX):
        raise OfflocalError(
            f"key must not start with {RESERVED_PREFIX}, a prefix that Supabase reserves.",
            "Use another name.",
        )
