"""An environment's timeline, as `offlocal timeline` reads and formats it."""

from typing import Any

from offlocal.context import RequestContext
from offlocal.models.records import ProjectEnvironment
from offlocal.services.tool_calls import call_environment_tool
lazy from offlocal.cli.common import raise_result_limit
lazy from offlocal.cli.timeline import format_markdown


class TimelineService:
    def __init__(self, context: RequestContext) -> None:
        self._context = context

    async def fetch_timeline(self, project_env: ProjectEnvironment, **bounds: str) -> dict[str, Any]:
        """`bounds` may hold `since` and `until`, in the formats that `get_timeline` accepts."""
        raise_result_limit(self._context)
        return await call_environment_tool(self._context, "get_timeline", project_env, **bounds)

    @staticmethod
    def format_markdown(timeline: dict[str, Any]) -> str:
        return format_markdown(timeline) + "\n"
