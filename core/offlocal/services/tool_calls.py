"""Call a read tool for a person's page."""

from typing import Any

from offlocal.context import RequestContext
from offlocal.errors import OfflocalError
from offlocal.models.enums import Role
from offlocal.models.records import ProjectEnvironment
from offlocal.tools import call_tool


async def call_environment_tool(
    context: RequestContext, tool: str, project_env: ProjectEnvironment, **arguments: Any
) -> dict[str, Any]:
    """It runs with an agent's rights, because opening a page approves nothing."""
    arguments |= {"project": project_env.project.slug, "environment": project_env.environment.id}
    reply = await call_tool(context.replace_principal(role=Role.AGENT), tool, arguments)
    if reply["status"] != "ok":
        raise OfflocalError(reply.get("error") or reply["reason"], reply.get("suggested_next_step"))
    return reply
