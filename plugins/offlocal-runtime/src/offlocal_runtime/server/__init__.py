"""The MCP server inside the app. Only `listener` is imported before a client connects."""
