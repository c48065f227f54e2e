"""The service's own variables. Those of linked environment groups are not covered."""

from typing import Any

from offlocal.plugin import Plan, Secret, VariableName
from offlocal_render.service import RenderCall, provider

_PAGE_SIZE = 100


@provider.inventory("variables")
async def list_variable_names(call: RenderCall) -> list[str]:
    names: list[str] = []
    params: dict[str, Any] = {"limit": _PAGE_SIZE}
    while True:
        page = await call.http.get("/services/{}/env-vars", call.resource.service_id, params=params)
        names += [item["envVar"]["key"] for item in page]
        if len(page) < _PAGE_SIZE:
            return sorted(names)
        params["cursor"] = page[-1]["cursor"]


@provider.action(capability="read", listed=False, keywords="environment variables config")
async def list_render_env_vars(call: RenderCall) -> dict[str, Any]:
    """List the names of the service's variables, never their values."""
    return {"names": await list_variable_names(call)}


@provider.action(capability="env_change", keywords="environment variable secret config")
async def set_render_env_var(call: RenderCall, key: VariableName, value: Secret) -> Plan:
    """Set one of the service's variables. It takes effect with the next deploy."""
    verb = "Replace" if key in await list_variable_names(call) else "Add"

    async def perform() -> dict[str, Any]:
        await call.http.put("/services/{}/env-vars/{}", call.resource.service_id, key, json={"value": value})
        return {"key": key, "note": "It takes effect with the next deploy."}

    return Plan(f"{verb} the variable {key}", perform, content=verb)
