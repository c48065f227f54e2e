"""Find and run the actions that the tool list leaves out."""

from typing import Any

from offlocal.context import RequestContext
from offlocal.errors import OfflocalError
from offlocal.responses import ToolResponse
from offlocal.tools.builtin.declaration import Name, ShortText, declare_tool
from offlocal.tools.dispatcher import call_tool
from offlocal.tools.listing import list_available_tools
from offlocal.tools.matches import describe_matches
from offlocal.tools.search import rank_tools

_MAX_RESULTS = 5
_ENVELOPE_BYTES = 600
_NEXT_STEP = "Run one with perform_action."
_SHORTENED_HINT = " For more of a shortened one, search for its exact name."


@declare_tool(minimal=True)
async def find_actions(context: RequestContext, query: ShortText) -> dict[str, Any]:
    """Search all actions (CI, PRs, rollback, migrations, refunds...) with schemas."""
    tools = [
        tool
        for tool in list_available_tools(context.app)
        if tool.name not in ("find_actions", "perform_action")
    ]
    mapped_providers = {mapping.provider for mapping in context.load_catalog().mappings}
    matches = rank_tools(query, tools, mapped_providers)[:_MAX_RESULTS]
    if not matches:
        return {"actions": [], "suggested_next_step": "Nothing matched. Try other words."}
    max_bytes = context.app.settings.max_result_bytes - _ENVELOPE_BYTES
    actions = describe_matches(
        context.app.registry, matches, max_bytes, is_exact=matches[0].name == query.strip()
    )
    is_shortened = any("shortened" in action for action in actions)
    return {"actions": actions, "suggested_next_step": _NEXT_STEP + (_SHORTENED_HINT if is_shortened else "")}


@declare_tool("write", may_need=("delete",), minimal=True, reaches_providers=True)
async def perform_action(
    context: RequestContext,
    action: Name,
    environment: Name | None = None,
    project: Name | None = None,
    arguments: dict[str, Any] | None = None,
    dry_run: bool = False,
) -> ToolResponse:
    """Run any action through the guard. dry_run only previews it."""
    if context.app.registry.get_tool(action).name == "perform_action":
        raise OfflocalError("perform_action cannot run itself.", "Pass the name of the action to run.")
    routing = {
        name: value for name, value in {"project": project, "environment": environment}.items() if value
    }
    return await call_tool(
        context, action, arguments or {}, routing=routing, via="perform_action", dry_run=dry_run
    )
