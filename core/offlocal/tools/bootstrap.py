"""Assemble an application from the built-in tools and the installed plugins."""

from functools import partial

from offlocal.application import Application
from offlocal.settings import Settings
lazy from offlocal.approvals.webhook import WebhookNotifier
lazy from offlocal.registry.loader import PluginLoader
lazy from offlocal.registry.tools import ToolRegistry
lazy from offlocal.tools.builtin import BUILTIN_TOOLS


def create_registry() -> ToolRegistry:
    """A registry with the built-in tools and no plugin."""
    return ToolRegistry(BUILTIN_TOOLS)


def _load_registry(settings: Settings) -> ToolRegistry:
    registry = create_registry()
    # In a team, a local provider would give every caller the server's own files.
    allow_local = not settings.database_url or bool(settings.plugins)
    PluginLoader(registry, allow_local=allow_local).load_installed(settings.plugins)
    return registry


def create_application(settings: Settings, *, defer_plugins: bool = False) -> Application:
    """With `defer_plugins`, plugins are imported on first use, which many commands never reach."""
    app = Application(
        settings, partial(_load_registry, settings) if defer_plugins else _load_registry(settings)
    )
    if url := settings.environ.get("OFFLOCAL_WEBHOOK_URL", "").strip():
        app.approval_listeners.append(WebhookNotifier(url, settings))
    return app
