"""Load plugins. One that fails to load is reported by name, and the others keep working."""

import contextlib
import io
from collections.abc import Callable, Collection
from importlib.metadata import entry_points

import pluggy

from offlocal.errors import quoted, suggest
from offlocal.plugin import hookspecs
from offlocal.registry.plugins import LoadedPlugin
from offlocal.registry.tools import ToolRegistry


class PluginLoader:
    def __init__(self, registry: ToolRegistry, *, allow_local: bool = True) -> None:
        self._registry, self._allow_local = registry, allow_local
        self.failed_names: set[str] = set()

    def load_installed(self, selected_names: Collection[str] | None = None) -> None:
        # When names clash, the distribution that is named after its provider is loaded first and wins.
        installed = sorted(
            entry_points(group="offlocal"),
            key=lambda point: (not point.module.startswith(f"offlocal_{point.name}"), point.name),
        )
        for point in installed:
            if selected_names is None or point.name in selected_names:
                self.load(point.name, point.load, point.dist.version if point.dist else None)
        installed_names = [point.name for point in installed]
        for name in sorted(set(selected_names or ()) - set(installed_names)):
            self._registry.problems.append(
                f"OFFLOCAL_PLUGINS names {quoted(name)}, which is not installed. "
                f"{suggest(name, installed_names)}"
            )

    def load(self, name: str, import_plugin: Callable[[], object], version: str | None = None) -> None:
        stdout, problems = io.StringIO(), self._registry.problems
        try:
            with contextlib.redirect_stdout(stdout):
                plugin = inspect_plugin(name, import_plugin(), version)
            if plugin.is_local and not self._allow_local:
                return
            self._registry.add_plugin(plugin)
        except (Exception, SystemExit) as error:
            self.failed_names.add(name)
            problems.append(f"Plugin '{name}' was not loaded: {type(error).__name__}: {error}")
            return
        if stdout.getvalue():
            problems.append(f"Plugin '{name}' printed to stdout while loading; that text was dropped.")


def inspect_plugin(name: str, plugin: object, version: str | None = None) -> LoadedPlugin:
    """Validate the object's hook implementations against the hook specifications."""
    manager = pluggy.PluginManager("offlocal")
    manager.add_hookspecs(hookspecs)
    manager.register(plugin, name)
    manager.check_pending()
    hooks = {caller.name: caller.get_hookimpls()[0] for caller in manager.get_hookcallers(plugin) or []}
    if wrappers := [hook for hook, impl in hooks.items() if impl.wrapper or impl.hookwrapper]:
        raise ValueError(f"hook wrappers are refused ({', '.join(wrappers)})")
    if missing_hooks := [hook for hook in hookspecs.REQUIRED if hook not in hooks]:
        raise ValueError(f"it lacks {', '.join(missing_hooks)}")
    return LoadedPlugin(manager.hook.offlocal_list_tools()[0], hooks, version)
