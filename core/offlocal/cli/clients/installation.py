"""Plan the file changes that add offlocal's entry to a client's config or remove it."""

from pathlib import Path

from offlocal.cli.clients.config_file import ConfigFile
from offlocal.cli.clients.definitions import Client
from offlocal.cli.clients.entries import Entry
from offlocal.cli.clients.file_changes import FileChange
from offlocal.cli.clients.location import EntryLocation, list_entry_locations
from offlocal.errors import OfflocalError

# The user's own values under these keys are kept.
_MERGED_KEYS = ("env", "environment", "env_vars", "required")


def plan_entry_addition(client: Client, location: EntryLocation, entry: Entry) -> FileChange | None:
    """An existing entry keeps its variables and its other options."""
    config = ConfigFile(location.path)
    existing_entry = config.get(*location.keys)
    if existing_entry is None:
        config.set(location.keys, entry)
    elif isinstance(existing_entry, dict) and ("url" in entry) == _is_http_entry(existing_entry):
        config.remove(*location.keys, "httpUrl")  # In Gemini CLI it would override `url`.
        for key, value in entry.items():
            (config.add_missing if key in _MERGED_KEYS else config.set)((*location.keys, key), value)
    else:
        raise OfflocalError(
            f"{location.path} has an offlocal entry for another transport.",
            f"Run `offlocal uninstall {client.name}` first.",
        )
    return config.get_change()


def plan_entry_removal(client: Client, checkout: Path | None) -> list[FileChange]:
    changes = []
    for location in list_entry_locations(client, checkout):
        config = ConfigFile(location.path)
        config.remove(*location.keys)
        changes.append(config.get_change())
    return list(filter(None, changes))


def _is_http_entry(entry: Entry) -> bool:
    return "url" in entry or "httpUrl" in entry
