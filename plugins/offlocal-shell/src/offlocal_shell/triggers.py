"""The program names and hosts that make a command relevant, cached so that no plugin has to be imported.

The cache is valid while no directory on `sys.path` and no describing module has changed, so installing a
provider invalidates it.
"""

import json
import os
import sys
import zlib
from collections.abc import Iterable
from pathlib import Path
lazy from contextlib import suppress
lazy from importlib.metadata import entry_points

from offlocal_shell.words import BUILTIN_PROGRAMS
lazy from offlocal.plugin import OfflocalError, write_atomically
lazy from offlocal.services.shell import load_command_specs


class Triggers:
    def __init__(self, programs: dict[str, list[str]], addresses: list[str]) -> None:
        self.programs = BUILTIN_PROGRAMS | programs
        """By name, the keywords of which a relevant command has one. An empty list means any command."""
        self.addresses = addresses
        """Hosts, and the paths that identify an API whose host is unknown."""

    def has_program(self, name: str, words: Iterable[str]) -> bool:
        keywords = self.programs.get(name)
        return keywords is not None and (not keywords or not set(keywords).isdisjoint(words))

    def has_address(self, text: str) -> bool:
        return any(map(text.lower().__contains__, self.addresses))


def load_triggers() -> Triggers:
    triggers, timestamps = _read_cache()
    if timestamps and timestamps == _read_timestamps([*timestamps, *_list_import_directories()]):
        return triggers
    return _rebuild_cache(triggers)


def guess_triggers() -> Triggers:
    """For when plugins cannot be loaded: the last cache, and each plugin's name as a program and a host."""
    triggers = _read_cache()[0]
    return (
        triggers if triggers.addresses else _add_plugin_names(triggers, entry_points(group="offlocal").names)
    )


def _add_plugin_names(triggers: Triggers, names: Iterable[str]) -> Triggers:
    programs: dict[str, list[str]] = {name: [] for name in names}
    return Triggers(programs | triggers.programs, [*triggers.addresses, *(f".{name}." for name in programs)])


def _get_cache_path() -> Path:
    # Importing platformdirs would take longer than the rest of the hook.
    directory = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or Path.home() / ".cache"
    return Path(directory, "offlocal", f"shell-triggers-{zlib.crc32(os.fsencode(sys.prefix)):08x}.json")


def _read_cache() -> tuple[Triggers, dict[str, int]]:
    try:
        cache = json.loads(_get_cache_path().read_bytes())
        return Triggers(cache["programs"], cache["addresses"]), dict(cache["timestamps"])
    except OSError, ValueError, LookupError, TypeError, RuntimeError:
        return Triggers({}, []), {}


def _list_import_directories() -> list[str]:
    """Without the first entry, which is the script's directory or the working directory."""
    return sys.path[0 if sys.flags.safe_path else 1 :]


def _read_timestamps(paths: Iterable[str]) -> dict[str, int]:
    timestamps = {}
    for path in paths:
        try:
            timestamps[path] = Path(path).stat().st_mtime_ns
        except OSError:
            timestamps[path] = 0
    return timestamps


def _rebuild_cache(previous: Triggers) -> Triggers:
    timestamps = _read_timestamps(_list_import_directories())
    specs, failed_names = load_command_specs()
    programs = [program for spec in specs.values() for program in spec.programs]
    triggers = Triggers(
        {name: list(program.keywords) for program in programs for name in program.names},
        [address for spec in specs.values() for address in (*spec.hosts, *spec.path_prefixes)],
    )
    if failed_names:
        addresses = sorted({*previous.addresses, *triggers.addresses})
        triggers = _add_plugin_names(Triggers(previous.programs | triggers.programs, addresses), failed_names)
    # A plugin that is installed in editable mode changes without its directory on `sys.path`.
    functions = [
        *(program.describe for program in programs),
        *(spec.describe_request for spec in specs.values()),
    ]
    packages = {getattr(function, "__module__", "").partition(".")[0] for function in functions if function}
    timestamps |= _read_timestamps(
        path
        for name, module in list(sys.modules.items())
        if name.partition(".")[0] in packages and (name in packages or "command" in name)
        if (path := getattr(module, "__file__", None))
    )
    cache = {"programs": triggers.programs, "addresses": triggers.addresses, "timestamps": timestamps}
    with suppress(OfflocalError, RuntimeError):  # Without a cache the hook is only slower.
        write_atomically(_get_cache_path(), json.dumps(cache).encode())
    return triggers
