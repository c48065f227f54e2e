"""The MCP server, as the Server page configures it."""

from collections.abc import Mapping, Sequence

from offlocal.plugin import OfflocalError
from offlocal.services import HttpEndpoint, Installation
from offlocal_console.local import options
from offlocal_console.local.preferences import Preferences
from offlocal_console.local.process import ChildProcess
lazy from offlocal.services import ProbeResult

_START_TIMEOUT_SECONDS = 30


class LocalServer:
    def __init__(self, installation: Installation, preferences: Preferences) -> None:
        self.preferences = preferences
        self.process = ChildProcess(installation)
        self._installation, self._setup = installation, installation.mcp_server

    def get_variables(self) -> dict[str, str]:
        """The saved settings, or else those in the console's own environment."""
        source = self.preferences.read_section("server") or self._installation.environ
        variables = {name: source[name] for name in options.VARIABLES if source.get(name)}
        return {"MCP_MODE": "read", "MCP_TRANSPORT": "stdio", **variables}

    def save_variables(self, variables: Mapping[str, str]) -> None:
        # Otherwise the page would show one mode while the server runs with another.
        if self.process.is_running:
            raise OfflocalError("Stop the server before you change its settings.")
        self.preferences.write_section("server", options.validate_variables(self._installation, variables))

    def get_stdio_variables(self) -> dict[str, str]:
        http_names = {"MCP_TRANSPORT", *(option.variable for option in options.NETWORK)}
        return {name: value for name, value in self.get_variables().items() if name not in http_names}

    def get_inherited_environ(self) -> dict[str, str]:
        """The console's environment without the variables that the page controls."""
        excluded_names = {"HTTP_AUTH_MODE", "CONTROL_PLANE_API_KEY", *options.VARIABLES}
        return {
            name: value for name, value in self._installation.environ.items() if name not in excluded_names
        }

    def find_http_endpoint(self) -> HttpEndpoint | None:
        """Return None if the transport is stdio."""
        environ = self._build_environ()
        return (
            self._setup.resolve_http_endpoint(environ) if environ["MCP_TRANSPORT"] == options.HTTP else None
        )

    async def start(self) -> None:
        if self.find_http_endpoint() is None:
            raise OfflocalError("With stdio, each client starts the server itself.")
        await start_http_server(self.process, self._setup.get_command(), self._build_environ())

    async def probe_connection(self) -> ProbeResult:
        if (endpoint := self.find_http_endpoint()) is None:
            return await self._setup.probe_stdio(self._build_environ())
        # The token must not be sent to another program that listens on the port.
        if not self.process.is_running:
            raise OfflocalError("Start the server first.")
        return await self._setup.probe_http(endpoint)

    def _build_environ(self) -> dict[str, str]:
        return self.get_inherited_environ() | self.get_variables()


async def start_http_server(
    process: ChildProcess, command: Sequence[str], environ: Mapping[str, str]
) -> None:
    await process.start(command, environ)
    if not (await process.wait(_START_TIMEOUT_SECONDS, until_output="Serving MCP at") and process.is_running):
        await process.stop()
        raise process.build_error("The server did not start.")
