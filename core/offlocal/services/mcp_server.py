"""Describe, test and run the MCP server of this installation."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from offlocal.application import Application
from offlocal.cli.clients import CLIENTS, TOKEN_VARIABLE, Client, list_forwarded_variables, render_snippet
from offlocal.cli.clients.git import is_tracked
from offlocal.cli.clients.location import (
    SERVER_PROGRAM,
    EntryLocation,
    choose_stdio_location,
    list_entry_locations,
)
from offlocal.errors import OfflocalError
from offlocal.server.http.options import TOKEN_FILE, HttpOptions, load_or_create_token
from offlocal.utils.git import find_git_root
lazy from offlocal.server.main import main
lazy from offlocal.server.probe import ProbeResult, probe_server


@dataclass(frozen=True)
class HttpEndpoint:
    url: str
    token: str | None = field(repr=False)
    token_file: Path | None
    """Where the server writes the token that it generates when `token` is None."""


@dataclass(frozen=True)
class ClientConfig:
    text: str
    path: str
    """The file that it goes in. A file of the checkout is given relative to it."""
    parent_keys: tuple[str, ...] = ()
    """The keys in that file under which `text` goes."""
    must_stay_untracked: bool = False
    """The file is in the checkout, and `text` has paths of this machine."""


class McpServerSetup:
    TOKEN_VARIABLE = TOKEN_VARIABLE

    def __init__(self, app: Application) -> None:
        self._app = app

    def get_command(self) -> list[str]:
        return self._app.settings.server_command()

    def resolve_http_endpoint(self, environ: Mapping[str, str]) -> HttpEndpoint:
        """Where a server with `environ` is reached from this machine. Raises for invalid settings."""
        options = HttpOptions.load(replace(self._app.settings, environ=environ))
        if options.host in ("0.0.0.0", "::"):
            options = replace(options, host="127.0.0.1")
        token_file = None if options.token else self._app.settings.home / TOKEN_FILE
        return HttpEndpoint(options.url, options.token, token_file)

    def list_clients(self, endpoint: HttpEndpoint | None) -> list[Client]:
        """The coding clients that support this transport. No `endpoint` means stdio."""
        return [client for client in CLIENTS.values() if client.supports_http or endpoint is None]

    def build_client_config(
        self, client: Client, variables: Mapping[str, str], endpoint: HttpEndpoint | None
    ) -> ClientConfig:
        """The entry that `offlocal install` writes, with `variables`. A tracked file gets no local path."""
        checkout = find_git_root(self._app.settings.checkout)
        if endpoint:
            location = list_entry_locations(client, checkout)[0]
            return ClientConfig(render_snippet(client, [], url=endpoint.url), _format_path(location))
        location, command = self._choose_stdio_location(client, checkout)
        has_local_paths = command[0] != SERVER_PROGRAM or any(
            Path(value).is_absolute() for value in variables.values()
        )
        if has_local_paths and location.checkout:
            # `install` excludes an untracked file from git. Pasting does not, so a private scope is safer.
            private_locations = list_entry_locations(client, checkout)[1:]
            if private_locations or is_tracked(location.checkout, location.path):
                location = (private_locations or list_entry_locations(client, None))[0]
                command = self.get_command()
        forwarded = [name for name in list_forwarded_variables(self._app) if name not in variables]
        return ClientConfig(
            render_snippet(client, command, variables, forwarded_variables=forwarded),
            _format_path(location),
            location.keys[:-2],
            must_stay_untracked=has_local_paths and location.checkout is not None,
        )

    def _choose_stdio_location(
        self, client: Client, checkout: Path | None
    ) -> tuple[EntryLocation, list[str]]:
        try:
            return choose_stdio_location(client, checkout, self._app.settings)
        except OfflocalError:
            # `install` refuses here, and suggests --user.
            return choose_stdio_location(client, None, self._app.settings)

    async def probe_stdio(self, environ: Mapping[str, str]) -> ProbeResult:
        return await probe_server(self.get_command(), env=environ, cwd=self._app.settings.checkout)

    async def probe_http(self, endpoint: HttpEndpoint) -> ProbeResult:
        return await probe_server(
            url=endpoint.url, token=endpoint.token or load_or_create_token(self._app.settings.home)
        )

    @staticmethod
    def run_server() -> None:
        """Serve in this process, configured by `os.environ` and `sys.argv`."""
        main()


def _format_path(location: EntryLocation) -> str:
    return (
        location.path.relative_to(location.checkout).as_posix() if location.checkout else str(location.path)
    )
