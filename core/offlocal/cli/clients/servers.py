"""Find the other MCP servers in the clients' configs."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import Any

from offlocal.cli.clients.config_file import ConfigFile
from offlocal.cli.clients.definitions import SERVER_NAME, Client
from offlocal.cli.clients.entries import get_entry_command
from offlocal.cli.clients.file_changes import apply_changes
from offlocal.cli.clients.location import SERVER_PROGRAM, list_entry_locations


@dataclass(frozen=True)
class ClientServer:
    name: str
    path: Path
    keys: tuple[str, ...]
    entry: Mapping[str, Any]
    """As the client's file has it. It may hold a token."""
    is_user_wide: bool
    """The client starts it in every checkout."""

    def remove(self) -> None:
        config = ConfigFile(self.path)
        config.remove(*self.keys)
        apply_changes(filter(None, [config.get_change()]))


def list_other_servers(client: Client, checkout: Path) -> Iterator[ClientServer]:
    """The enabled servers, other than offlocal, that `client` starts in `checkout`."""
    user_locations = list_entry_locations(client, None)
    for location in dict.fromkeys([*list_entry_locations(client, checkout), *user_locations]):
        section_keys = location.keys[:-1]
        entries = ConfigFile(location.path).get(*section_keys)
        for name, entry in entries.items() if isinstance(entries, dict) else ():
            if isinstance(entry, dict) and _is_enabled(entry) and not _is_offlocal(name, entry):
                keys = (*section_keys, name)
                yield ClientServer(name, location.path, keys, entry, location in user_locations)


def _is_enabled(entry: Mapping[str, Any]) -> bool:
    return entry.get("enabled") is not False and entry.get("disabled") is not True


def _is_offlocal(name: str, entry: dict[str, Any]) -> bool:
    command = get_entry_command(entry)
    return name == SERVER_NAME or any(
        word == "offlocal.server" or PureWindowsPath(word).stem == SERVER_PROGRAM for word in command
    )
