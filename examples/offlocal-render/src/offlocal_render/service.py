"""The provider, and what a mapping points at: one service."""

from typing import Any

from pydantic import Field

from offlocal.plugin import Call, Provider, Resource


class RenderService(Resource):
    service_id: str = Field(pattern=r"^(srv|crn)-[a-z0-9]+$")


RenderCall = Call[RenderService]

provider = Provider(
    "render",
    title="Render",
    resource=RenderService,
    base_url="https://api.render.com/v1",
    credentials=["RENDER_API_KEY"],
    layer="service",
    deploy_action="create_render_deploy",
    rollback_action="rollback_render_deploy",
)


async def read_service(call: RenderCall) -> Any:
    return await call.http.get("/services/{}", call.resource.service_id)


@provider.describe
async def describe_service(call: RenderCall) -> dict[str, Any]:
    service = await call.once(read_service)
    return {name: service[name] for name in ("name", "type", "branch", "suspended") if name in service}
