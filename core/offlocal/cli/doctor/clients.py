"""Check the clients' configs for this checkout."""

import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath, PureWindowsPath

from offlocal.application import Application
from offlocal.cli.clients import CLIENTS, Client
from offlocal.cli.clients.config_file import ConfigFile, read_config_text
from offlocal.cli.clients.entries import Entry, get_entry_command
from offlocal.cli.clients.git import is_tracked
from offlocal.cli.clients.location import EntryLocation, list_entry_locations
from offlocal.cli.clients.rules import list_rule_files
from offlocal.cli.clients.servers import list_other_servers
from offlocal.cli.clients.tokens import contains_token
from offlocal.cli.doctor.check import Check
from offlocal.cli.doctor.shell_hook import check_shell_hook
from offlocal.errors import OfflocalError, quoted
from offlocal.settings import Settings

_MAX_REPORTED_LINES = 10


def check_client_configs(app: Application) -> Iterator[Check]:
    for client in CLIENTS.values():
        if client.project_file:
            try:
                yield from _check_tokens(app, client)
                yield from _check_entries(app.settings, client)
            except OfflocalError as error:
                yield Check("warn", client.title, error.message, "Correct the file.")
        # A file that cannot be parsed starts no server.
        with suppress(OfflocalError):
            yield from _check_other_servers(app.settings, client)


def _check_other_servers(settings: Settings, client: Client) -> Iterator[Check]:
    for server in list_other_servers(client, settings.checkout):
        yield Check(
            "warn",
            client.title,
            f"The MCP server {quoted(server.name)} in {server.path} bypasses the guard.",
            f"Run `{settings.format_command('upstream', 'import', client.name, server.name)}`.",
        )


def _check_tokens(app: Application, client: Client) -> Iterator[Check]:
    path = client.get_config_path(app.settings.checkout)
    lines = read_config_text(path)[0].splitlines()
    if line_numbers := [str(number) for number, line in enumerate(lines, 1) if contains_token(app, line)]:
        yield Check(
            "warn",
            client.title,
            f"{path} seems to contain a token on line {', '.join(line_numbers[:_MAX_REPORTED_LINES])}, "
            "where agents can read it.",
            "Store it with `offlocal login` and delete it there. If it was ever committed, revoke it.",
        )


def _check_entries(settings: Settings, client: Client) -> Iterator[Check]:
    """Check the entry that the client uses: a later location overrides an earlier one."""
    for location in reversed(list_entry_locations(client, settings.checkout)):
        if isinstance(entry := ConfigFile(location.path).get(*location.keys), dict):
            yield from list(_find_entry_problems(settings, client, location, entry)) or [
                Check("ok", client.title, str(location.path))
            ]
            if get_entry_command(entry):
                yield from check_shell_hook(settings, client)
            return


def _find_entry_problems(
    settings: Settings, client: Client, location: EntryLocation, entry: Entry
) -> Iterator[Check]:
    path, command, fix = location.path, get_entry_command(entry), f"Run `offlocal install {client.name}`."
    home = _get_home_argument(entry)
    if any("@offlocal/mcp" in word for word in command):
        yield Check("warn", client.title, f"{path} still starts the TypeScript server.", fix)
        return
    if command and "$" not in command[0] and not shutil.which(command[0]):
        yield Check("error", client.title, f"{path} starts {command[0]}, which was not found.", fix)
    elif home and _is_absolute_path(home) and Path(home).resolve() != settings.home:
        detail = f"{path} serves the home {home}, but this checkout uses {settings.home}."
        yield Check("error", client.title, detail, fix)
    elif any(map(_is_absolute_path, command)) and location.checkout and is_tracked(location.checkout, path):
        detail = f"{path} is tracked by git and contains an absolute path, so it fails in other clones."
        yield Check("warn", client.title, detail, fix)
    if client.name == "codex" and "required" not in entry:
        yield Check("warn", client.title, f"{path} lets Codex start before offlocal has connected.", fix)
    for rule_file in list_rule_files(client, None, settings):
        if rule_file.plan_addition():
            yield Check("warn", client.title, f"Deny rules are missing from {rule_file.path}.", fix)


def _get_home_argument(entry: Entry) -> str | None:
    words = [part for word in get_entry_command(entry) for part in _split_option(word)]
    if "--home" in words[:-1]:
        return words[words.index("--home") + 1]
    variables = entry.get("env") or entry.get("environment")
    return str(variables.get("OFFLOCAL_HOME", "")) if isinstance(variables, dict) else None


def _split_option(word: str) -> list[str]:
    return word.split("=", 1) if word.startswith("--") else [word]


def _is_absolute_path(word: str) -> bool:
    """A teammate may use another operating system."""
    return PurePosixPath(word).is_absolute() or PureWindowsPath(word).is_absolute()
