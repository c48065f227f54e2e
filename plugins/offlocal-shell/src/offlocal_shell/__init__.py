"""`offlocal hook`: apply offlocal's policy to a coding agent's shell commands."""
