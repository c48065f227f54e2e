"""Which tools are listed, and how each is described. This needs no store."""

from typing import Any

from offlocal.application import Application
from offlocal.registry.plugins import LoadedPlugin
from offlocal.registry.tools import ROUTING_ARGUMENTS, ToolDefinition, ToolRegistry
from offlocal.utils.home import get_mapping_marker

RESOURCE_FIELDS_PLACEHOLDER = "{resource fields}"
"""In a built-in tool's schema, it stands for the resource fields of each installed provider."""

_STRING_SCHEMA = {"type": "string"}


def list_available_tools(app: Application) -> list[ToolDefinition]:
    """Every tool that is not switched off."""
    tools = app.registry.tools.values()
    return [
        tool
        for tool in tools
        if not (tool.action.unavailable and tool.action.unavailable(app.settings.environ))
    ]


def list_advertised_tools(app: Application) -> list[ToolDefinition]:
    """The tools that `tools/list` returns."""
    tools = [tool for tool in list_available_tools(app) if not tool.is_stored]
    if app.settings.tools == "all":
        return tools
    if app.settings.tools == "minimal":
        return [tool for tool in tools if tool.is_minimal]
    providers = {None, *(name for name, plugin in app.registry.plugins.items() if is_in_use(app, plugin))}
    return [tool for tool in tools if tool.action.listed and tool.provider in providers]


def is_in_use(app: Application, plugin: LoadedPlugin) -> bool:
    spec, settings = plugin.spec, app.settings
    if spec.local:
        is_detected = spec.local(settings.environ, settings.checkout)
        return is_detected or get_mapping_marker(settings.data_directory, plugin.name).exists()
    return not spec.credentials or bool(app.credentials.list_accounts(spec.credentials))


def build_input_schema(registry: ToolRegistry, tool: ToolDefinition) -> dict[str, Any]:
    schema = tool.parameters.build_schema()
    schema.pop("description", None)
    properties, required = schema["properties"], schema.pop("required", [])
    if tool.plugin:
        leading = {name: _STRING_SCHEMA for name in ("project", "environment") if name in tool.core_arguments}
        properties = {**leading, **properties}
        properties.setdefault("component", _STRING_SCHEMA)
        if "environment" in leading and not tool.plugin.is_local:
            required = ["environment", *required]
        if secret_name := tool.parameters.secret_name:
            description = "A kept secret's name"
            properties["value_from"] = {**_STRING_SCHEMA, "description": description}
            required = [name for name in required if name != secret_name]
    elif properties.get("resource", {}).get("description") == RESOURCE_FIELDS_PLACEHOLDER:
        plugins = (
            plugin for plugin in registry.plugins.values() if not (plugin.is_local or plugin.is_stored)
        )
        properties["resource"]["description"] = "; ".join(
            f"{plugin.name}: {format_resource_fields(plugin)}" for plugin in plugins
        )
    return {
        **schema,
        "type": "object",
        "properties": properties,
        **({"required": required} if required else {}),
    }


def format_signature(registry: ToolRegistry, tool: ToolDefinition) -> str:
    """The tool's parameters on one line, without the routing arguments that the core adds."""
    schema = build_input_schema(registry, tool)
    names = (
        name
        for name in schema["properties"]
        if name not in ROUTING_ARGUMENTS or name not in tool.core_arguments
    )
    return ", ".join(name if name in schema.get("required", ()) else f"{name}?" for name in names)


def build_annotations(tool: ToolDefinition) -> dict[str, bool]:
    """Only the hints that differ from the protocol's defaults."""
    hints = {} if tool.reaches_providers else {"openWorldHint": False}
    if tool.action.read_only:
        return {"readOnlyHint": True, **hints}
    is_additive = {tool.action.capability, *tool.action.may_need} <= {"read", "write"}
    return {"readOnlyHint": False, "destructiveHint": not is_additive, **hints}


def format_resource_fields(plugin: LoadedPlugin) -> str:
    fields = plugin.spec.resource.model_fields.items()
    return ", ".join((field.alias or name) + ("" if field.is_required() else "?") for name, field in fields)
