"""`offlocal run`: capture the logs and errors of an app in any language from its output."""
