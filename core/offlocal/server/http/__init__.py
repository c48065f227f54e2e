"""MCP over streamable HTTP. This file imports nothing, so that reading `options` does not load the SDK."""
