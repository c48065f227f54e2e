"""Import the files of the TypeScript server, `@offlocal/mcp`."""
