"""One guarded MCP server for a developer's real systems. Plugins import `offlocal.plugin`."""

__version__ = "0.1.0"
