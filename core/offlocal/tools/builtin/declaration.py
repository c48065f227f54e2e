"""A built-in tool is declared like a plugin's action, as a function whose first parameter is the context."""

from collections.abc import Callable
from typing import Annotated, Any

from pydantic import Field

from offlocal.models.enums import Capability
from offlocal.plugin.action import Action
from offlocal.registry.tools import ToolDefinition

Name = Annotated[str, Field(min_length=1, max_length=200)]
ShortText = Annotated[str, Field(max_length=1000)]

BUILTIN_TOOLS: list[ToolDefinition] = []


def declare_tool[H: Callable[..., Any]](
    capability: Capability = "read", *, minimal: bool = False, reaches_providers: bool = False, **options: Any
) -> Callable[[H], H]:
    def register_handler(handler: H) -> H:
        action = Action.of(handler, capability=capability, **options)
        BUILTIN_TOOLS.append(ToolDefinition(action, None, handler, minimal, reaches_providers))
        return handler

    return register_handler
