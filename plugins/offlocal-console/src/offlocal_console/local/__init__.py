"""What a console on the person's own machine can start: the MCP server and the ChatGPT tunnel."""
