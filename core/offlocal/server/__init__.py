"""The MCP server. Only this package and the commands that speak MCP import the SDK."""
