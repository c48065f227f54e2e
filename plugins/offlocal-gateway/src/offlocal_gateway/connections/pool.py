"""One connection for each upstream, account and set of launch settings."""

from offlocal.plugin import MissingCredential, ProviderHost
from offlocal_gateway.launch import SYSTEM_VARIABLES, Launch
lazy from offlocal_gateway.connections.connection import Connection


class ConnectionPool:
    def __init__(self, host: ProviderHost) -> None:
        self._host = host
        self._connections: dict[tuple[str, str | None, str], Connection] = {}

    async def connect(
        self, name: str, launch: Launch, account: str | None, *, wait_for_start: bool = False
    ) -> Connection:
        """Return an open connection. One that ended, or whose credentials changed, is replaced."""
        key = (name, account, launch.describe())
        expanded_launch = launch.expand(lambda variable: self._require_value(name, variable, account))
        connection = self._connections.get(key)
        if connection is None or not connection.is_usable or connection.launch != expanded_launch:
            if connection:
                connection.retire()
            launch.check()
            connection = Connection(self._host, name, expanded_launch, account, uses_oauth=launch.uses_oauth)
            self._connections[key] = connection
            self._host.start_background_task(connection.run)
        await connection.wait_until_open(None if wait_for_start else self._host.timeout_seconds)
        return connection

    def close_connections(self, name: str) -> None:
        for key in [key for key in self._connections if key[0] == name]:
            self._connections.pop(key).retire()

    def _require_value(self, name: str, variable: str, account: str | None) -> str:
        if variable in SYSTEM_VARIABLES:
            return self._host.environ.get(variable, "")
        if value := self._host.find_credential(variable, account):
            self._host.register_secret(value)
            return value
        suffix = f"__{account.upper().replace('-', '_')}" if account else ""
        command = f"offlocal login {name} --variable {variable}" + (
            f" --account {account}" if account else ""
        )
        raise MissingCredential(
            f"{name} has no credential: {variable}{suffix} is not set.",
            f"A person sets it in the MCP server's environment, or runs `{command}`.",
        )
