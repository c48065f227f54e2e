"""Write docs/tools.md from the declarations: python -m scripts.tool_reference"""

from itertools import groupby
from pathlib import Path

from offlocal.registry.tools import ToolDefinition, ToolRegistry
from offlocal.settings import Settings
from offlocal.tools import create_application
from offlocal.tools.listing import format_signature, list_available_tools

REFERENCE_PATH = Path(__file__).resolve().parents[1] / "docs" / "tools.md"
_BUILTIN_PLUGINS = "github,railway,repo,runtime,stripe,supabase,vercel"
_HEADER = """\
# Tools

<!-- Written by `python -m scripts.tool_reference`. -->

A provider's actions also take `project?`, `environment` and `component?`; for `repo` and `runtime`,
`environment` is optional. `?` marks an optional argument. Actions in **bold** are in the default tool list;
`find_actions` finds the others and `perform_action` runs them. [Replies](replies.md) describes the answers.
"""


def render_reference() -> str:
    app = create_application(
        Settings.load(environ={"OFFLOCAL_PLUGINS": _BUILTIN_PLUGINS, "MCP_MODE": "test"})
    )
    tools = sorted(
        list_available_tools(app), key=lambda tool: (tool.provider or "", not tool.action.listed, tool.name)
    )
    lines = [_HEADER]
    for provider, group in groupby(tools, key=lambda tool: tool.provider):
        title = app.registry.plugins[provider].spec.title if provider else "offlocal's own"
        lines += [f"## {title}\n", "| Action | Arguments | Capability | What it does |", "|---|---|---|---|"]
        lines += [*(_format_row(app.registry, tool) for tool in group), ""]
    return "\n".join(lines)


def _format_row(registry: ToolRegistry, tool: ToolDefinition) -> str:
    action = tool.action
    name = f"**`{action.name}`**" if action.listed else f"`{action.name}`"
    extra_capabilities = f", and may need {' or '.join(action.may_need)}" if action.may_need else ""
    capability = f"{action.capability}{extra_capabilities}" if tool.plugin else ""
    description = action.description.replace("|", "/")
    return f"| {name} | {format_signature(registry, tool)} | {capability} | {description} |"


if __name__ == "__main__":
    REFERENCE_PATH.write_text(render_reference(), encoding="utf-8", newline="\n")
