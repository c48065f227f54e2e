"""The installed providers' descriptions of their command-line programs."""

from offlocal.plugin import CommandSpec
from offlocal.registry.loader import PluginLoader
from offlocal.registry.plugins import Hook
from offlocal.registry.tools import ToolRegistry


def load_command_specs() -> tuple[dict[str, CommandSpec], set[str]]:
    """Return each installed provider's description, and the names of the plugins that failed to load."""
    registry = ToolRegistry([])
    loader = PluginLoader(registry)
    loader.load_installed()
    specs = {
        name: plugin.call_hook(Hook.DESCRIBE_COMMANDS)
        for name, plugin in registry.plugins.items()
        if Hook.DESCRIBE_COMMANDS in plugin.hooks
    }
    return specs, loader.failed_names
