"""Choose the file that gets the server entry, and the command that the entry runs.

A file that git tracks is shared with the team, so it must not contain a path of this machine.
"""

import os
import shutil
import sys
import sysconfig
from dataclasses import dataclass
from pathlib import Path

from offlocal.cli.clients.config_file import ConfigFile
from offlocal.cli.clients.definitions import SERVER_NAME, Client
from offlocal.cli.clients.git import is_tracked
from offlocal.errors import OfflocalError
from offlocal.settings import Settings
from offlocal.utils.home import HOME_NAME, find_home

SERVER_PROGRAM = "offlocal-mcp"


@dataclass(frozen=True)
class EntryLocation:
    path: Path
    keys: tuple[str, ...]
    checkout: Path | None = None
    """Set when `path` is the checkout's config file."""


def list_entry_locations(client: Client, checkout: Path | None) -> list[EntryLocation]:
    """Return the locations that `install` can use for `checkout`, or for the user if it is None."""
    path, keys = client.get_config_path(checkout), (client.section, SERVER_NAME)
    if checkout is None or client.project_file is None:
        return [EntryLocation(path, keys)]
    locations = [EntryLocation(path, keys, checkout)]
    if client.name == "claude-code":
        # Its "local" scope: private to one user and one checkout, and it overrides .mcp.json.
        locations.append(EntryLocation(client.user_file(), ("projects", checkout.as_posix(), *keys)))
    return locations


def choose_stdio_location(
    client: Client, checkout: Path | None, settings: Settings
) -> tuple[EntryLocation, list[str]]:
    """Return the location of a stdio entry and its command."""
    location, *private_locations = list_entry_locations(client, checkout)
    if location.checkout is None:
        return location, settings.server_command()
    for private_location in private_locations:
        if ConfigFile(private_location.path).get(*private_location.keys):
            return private_location, settings.server_command()
    tracked = is_tracked(location.checkout, location.path)
    has_default_home = settings.home == find_home(location.checkout)
    if has_default_home and _is_server_on_path(settings, allow_virtual_environment=tracked):
        home_arguments = ["--home", f"{client.workspace_variable}/{HOME_NAME}"]
        # The home of a worktree can be in the main checkout, and the server finds it without --home.
        names_home = client.workspace_variable and settings.home == location.checkout / HOME_NAME
        return location, [SERVER_PROGRAM, *(home_arguments if names_home else [])]
    if not tracked:
        return location, settings.server_command()
    if private_locations:
        return private_locations[0], settings.server_command()
    if has_default_home:
        cause, remedy = f"{SERVER_PROGRAM} is not on PATH", f"Add {sysconfig.get_path('scripts')} to PATH"
    else:
        cause, remedy = f"{settings.home} is not the checkout's default home", "Use the default home"
    raise OfflocalError(
        f"{location.path} is tracked by git, and the entry would need a path of this machine: {cause}.",
        f"{remedy}, or pass --user to write to your own config.",
    )


def _is_server_on_path(settings: Settings, *, allow_virtual_environment: bool) -> bool:
    directories = os.get_exec_path(settings.environ)
    if sys.prefix != sys.base_prefix and not allow_virtual_environment:
        # An activated virtual environment is on the PATH of this shell only.
        scripts_directory = Path(sysconfig.get_path("scripts")).resolve()
        directories = [
            directory for directory in directories if Path(directory).resolve() != scripts_directory
        ]
    return shutil.which(SERVER_PROGRAM, path=os.pathsep.join(directories)) is not None
