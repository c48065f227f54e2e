"""Import the MCP SDK's stdio server without the SDK's client, HTTP server and OAuth code.

The SDK imports all of them eagerly, which costs a stdio server start-up time and memory.
"""

import sys
from importlib import import_module

_STDIO_MODULES = ("mcp.server.stdio", "mcp.server.lowlevel.server", "mcp.server.subscriptions")
_DEFERRED_MODULE_PREFIXES = (
    "mcp.client",
    "mcp.server.auth",
    "mcp.server.mcpserver",
    "mcp.server.streamable_http",
    "mcp.server.transport_security",
    "httpx2",
    "starlette",
)


def import_stdio_sdk() -> None:
    """The deferred imports become lazy imports, so the first use of such a name still loads it."""
    previous_mode, previous_filter = sys.get_lazy_imports(), sys.get_lazy_imports_filter()
    sys.set_lazy_imports_filter(_is_deferred)
    sys.set_lazy_imports("all")
    try:
        for module_name in _STDIO_MODULES:
            import_module(module_name)
    finally:
        sys.set_lazy_imports(previous_mode)
        sys.set_lazy_imports_filter(previous_filter)


def _is_deferred(importer: str | None, module_name: str, _from_list: object) -> bool:
    return (importer or "").partition(".")[0] == "mcp" and module_name.startswith(_DEFERRED_MODULE_PREFIXES)
