"""Changes to projects, mappings, rules and notes. MCP, the CLI and the console all call these functions."""
