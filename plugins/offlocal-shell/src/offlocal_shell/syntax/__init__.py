"""Parse a shell command into a small syntax tree."""
