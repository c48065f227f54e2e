"""The registry of every tool that can be called, whether it is built in or comes from a plugin."""

import re
from collections.abc import Callable, Iterable, Sequence
from copy import copy
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import Any

from offlocal.errors import OfflocalError, quoted, suggest
from offlocal.models.enums import CAPABILITIES
from offlocal.plugin.action import Action
from offlocal.registry.parameters import ModelParameters, Parameters, SchemaParameters
from offlocal.registry.plugins import LoadedPlugin

ROUTING_ARGUMENTS = ("project", "environment", "component")

PROVIDER_NAME_PATTERN = _NAME_PATTERN = re.compile(r"[a-z][a-z0-9_]{0,39}")
# A stored provider's actions are never listed, so the clients' limits on tool names do not apply.
_STORED_NAME_PATTERN = re.compile(r"[a-z][A-Za-z0-9_.-]{0,199}")


class ToolSource(StrEnum):
    BUILTIN = "builtin"
    PLUGIN = "plugin"


@dataclass(frozen=True)
class ToolDefinition:
    action: Action
    plugin: LoadedPlugin | None = None
    handler: Callable[..., Any] | None = None
    """For a built-in tool. It returns the fields of an `ok` response, or a finished `ToolResponse`."""
    is_minimal: bool = False
    """It is listed under OFFLOCAL_TOOLS=minimal."""
    reaches_providers: bool = True

    @property
    def name(self) -> str:
        return self.action.name

    @property
    def source(self) -> ToolSource:
        return ToolSource.PLUGIN if self.plugin else ToolSource.BUILTIN

    @property
    def provider(self) -> str | None:
        return self.plugin.name if self.plugin else None

    @property
    def is_stored(self) -> bool:
        return self.plugin is not None and self.plugin.is_stored

    @cached_property
    def parameters(self) -> Parameters:
        action = self.action
        return ModelParameters(action) if action.input_schema is None else SchemaParameters(action)

    @cached_property
    def core_arguments(self) -> tuple[str, ...]:
        """The arguments that the core adds to a plugin's action. They never shadow the action's own."""
        if self.plugin is None:
            return ()
        names = (*ROUTING_ARGUMENTS, "value_from") if self.parameters.secret_name else ROUTING_ARGUMENTS
        return tuple(name for name in names if name not in self.parameters.names)


class ToolRegistry:
    def __init__(self, builtin_tools: Iterable[ToolDefinition] = ()) -> None:
        self.tools = {tool.name: tool for tool in builtin_tools}
        self.plugins: dict[str, LoadedPlugin] = {}
        self.problems: list[str] = []
        """Why plugins were not loaded."""
        self.load_stored_plugins: Callable[[], object] = lambda: None
        """Reads the store, unless `RequestContext.load_catalog` has already loaded the stored plugins."""
        self._stored_problems: list[str] = []

    def copy(self) -> ToolRegistry:
        registry = copy(self)
        registry.load_stored_plugins = lambda: None
        return registry

    def replace_stored_plugins(self, plugins: Sequence[LoadedPlugin], problems: Sequence[str]) -> None:
        """The dictionaries are replaced whole, so that another thread never sees a partial state."""
        staged = ToolRegistry(tool for tool in self.tools.values() if not tool.is_stored)
        staged.plugins = {name: plugin for name, plugin in self.plugins.items() if not plugin.is_stored}
        staged.problems = list(problems)
        for plugin in plugins:
            actions = [action for action in plugin.spec.actions if action.name not in staged.tools]
            staged.problems += [
                f"The action '{action.name}' of {plugin.name} is not available: the name is taken."
                for action in plugin.spec.actions
                if action.name in staged.tools
            ]
            try:
                staged.add_plugin(replace(plugin, spec=replace(plugin.spec, actions=actions)))
            except ValueError as error:
                staged.problems.append(f"Provider '{plugin.name}' was not loaded: {error}")
        own_problems = [problem for problem in self.problems if problem not in self._stored_problems]
        self.tools, self.plugins = staged.tools, staged.plugins
        self.problems, self._stored_problems = own_problems + staged.problems, staged.problems

    def add_plugin(self, plugin: LoadedPlugin) -> None:
        """Raises ValueError for a bad declaration. After start-up, use `Application.add_plugin`."""
        self._validate_plugin(plugin)
        self.plugins[plugin.name] = plugin
        for action in plugin.spec.actions:
            self.tools[action.name] = ToolDefinition(action, plugin, reaches_providers=not plugin.is_local)

    def list_actions(self) -> list[ToolDefinition]:
        return [tool for tool in self.tools.values() if tool.source is ToolSource.PLUGIN]

    def find_variable_setter(self, plugin: LoadedPlugin) -> ToolDefinition | None:
        """The plugin's action that sets one variable: it takes `key` and a secret value."""
        tools = (
            self.tools[action.name] for action in plugin.spec.actions if action.capability == "env_change"
        )
        return next(
            (tool for tool in tools if "key" in tool.parameters.names and tool.parameters.secret_name), None
        )

    def get_tool(self, name: str) -> ToolDefinition:
        if name not in self.tools:
            self.load_stored_plugins()
        if tool := self.tools.get(name):
            return tool
        advice = [suggest(name, self.tools, listing=False), "find_actions searches them all.", *self.problems]
        raise OfflocalError(f"There is no tool {quoted(name)}.", " ".join(filter(None, advice)))

    def get_plugin(self, name: str) -> LoadedPlugin:
        if name.strip().lower() not in self.plugins:
            self.load_stored_plugins()
        if plugin := self.plugins.get(name.strip().lower()):
            return plugin
        advice = suggest(name, self.plugins) if self.plugins else "Install a provider's package first."
        raise OfflocalError(f"No provider {quoted(name)} is installed.", " ".join([advice, *self.problems]))

    def _validate_plugin(self, plugin: LoadedPlugin) -> None:
        if not _NAME_PATTERN.fullmatch(plugin.name):
            raise ValueError(f"the provider name '{plugin.name}' must match {_NAME_PATTERN.pattern}")
        if plugin.name in self.plugins:
            raise ValueError(f"the provider name '{plugin.name}' is taken")
        used_names, pattern = set(self.tools), _STORED_NAME_PATTERN if plugin.is_stored else _NAME_PATTERN
        for action in plugin.spec.actions:
            if not pattern.fullmatch(action.name):
                raise ValueError(f"the action name '{action.name}' must match {pattern.pattern}")
            if action.name in used_names:
                raise ValueError(f"the tool name '{action.name}' is taken")
            if not {action.capability, *action.may_need} <= set(CAPABILITIES):
                raise ValueError(f"'{action.name}' needs a capability out of {', '.join(CAPABILITIES)}")
            used_names.add(action.name)
