"""Load plugins, and keep the one registry of built-in tools and plugin actions."""
