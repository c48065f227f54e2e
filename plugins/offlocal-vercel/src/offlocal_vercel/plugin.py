"""The provider's declaration and its credential."""

from typing import Any

from offlocal.plugin import Auth, Call, Provider
from offlocal_vercel.resource import VercelProject
lazy from offlocal.plugin.sandbox import SandboxPart
lazy from offlocal_vercel.sandbox import build_sandbox_part

provider = Provider(
    "vercel",
    title="Vercel",
    resource=VercelProject,
    base_url="https://api.vercel.com",
    credentials=["VERCEL_TOKEN"],
    settings=["VERCEL_TEAM_ID"],
    deploy_action="create_vercel_deployment",
    rollback_action="rollback_vercel_deployment",
    promote_action="promote_vercel_deployment",
    layer="frontend",
    log_order=10,
)


@provider.authorize
async def build_auth(call: Call[Any]) -> Auth:
    # Discovery has no resource, and names the team of each request itself.
    is_mapped = isinstance(call.resource, VercelProject)
    team = (call.resource.team_id or call.setting("VERCEL_TEAM_ID")) if is_mapped else None
    return Auth(
        headers={"Authorization": f"Bearer {call.credential('VERCEL_TOKEN')}"},
        params={"teamId": team} if team else {},
    )


@provider.sandbox
def build_sandbox() -> SandboxPart:
    return build_sandbox_part()
