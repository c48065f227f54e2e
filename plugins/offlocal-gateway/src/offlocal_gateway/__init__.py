"""Puts other MCP servers behind the guard. Each one becomes a provider, and its tools become actions."""
