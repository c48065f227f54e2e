"""What does not depend on the person: settings, plugins, redaction and authentication."""

import socket
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from offlocal import __version__
from offlocal.application import Application
from offlocal.auth.principal import Principal
from offlocal.auth.tokens import authenticate_token, build_principal
from offlocal.context import RequestContext
from offlocal.models.enums import Role
from offlocal.plugin import ProviderSpec
from offlocal.services.mcp_server import McpServerSetup
from offlocal.services.workspace import Workspace
from offlocal.settings import Settings
from offlocal.tools import create_application
from offlocal.utils.home import create_home, get_console_url_file, get_user_data_directory
from offlocal.utils.sockets import create_listening_socket


@dataclass(frozen=True)
class PluginInfo:
    spec: ProviderSpec
    version: str | None


class Installation:
    version = __version__

    def __init__(self, app: Application) -> None:
        self._app = app
        self.home, self.checkout, self.environ = (
            app.settings.home,
            app.settings.checkout,
            app.settings.environ,
        )
        self.is_team = app.settings.database_url is not None
        self.mcp_server = McpServerSetup(app)

    @property
    def plugins(self) -> dict[str, PluginInfo]:
        return {
            name: PluginInfo(plugin.spec, plugin.version)
            for name, plugin in sorted(self._app.registry.plugins.items())
        }

    @classmethod
    def load(cls, environ: Mapping[str, str]) -> Self:
        return cls(create_application(Settings.load(environ=environ)))

    async def close(self) -> None:
        """Close the store and the connections, and stop the processes of upstream servers."""
        await self._app.close()

    def open_local_workspace(self, interface: str) -> Workspace:
        """For the owner of a local store. The caller must have authenticated that person."""
        return Workspace(RequestContext(self._app, Principal(interface, Role.ADMIN)))

    def authenticate_token(self, secret: str, interface: str) -> Workspace | None:
        """Return None unless `secret` is an active approver or admin token."""
        token = authenticate_token(self._app.database, secret)
        if token is None or token.role is Role.AGENT:
            return None
        return Workspace(RequestContext(self._app, build_principal(token, interface)))

    def check_store(self) -> None:
        """Raise if the store cannot be read."""
        self._app.database.get_state()

    def get_provider(self, name: str) -> ProviderSpec:
        return self._app.registry.get_plugin(name).spec

    def has_credential(self, provider: ProviderSpec) -> bool:
        return bool(self._app.credentials.list_accounts(provider.credentials))

    def list_plugin_errors(self) -> list[str]:
        return [self.redact_text(problem) for problem in self._app.registry.problems]

    def redact_text(self, text: str) -> str:
        return self._app.credentials.redactor.text(text)

    def redact_lines(self, lines: Sequence[str]) -> list[str]:
        return self._app.credentials.redactor.lines(list(lines))

    def register_secret(self, secret: str) -> None:
        self._app.credentials.register_secret(secret)

    def publish_console_url(self, url: str) -> None:
        """Let refusals link to the console. Repeat it every few seconds, since a stale file is ignored."""
        path = get_console_url_file(self.home)
        if path.exists() and path.read_bytes() == url.encode():
            path.touch()
        else:
            create_home(path.parent)
            path.write_text(url, encoding="utf-8")

    def withdraw_console_url(self) -> None:
        get_console_url_file(self.home).unlink(missing_ok=True)

    @staticmethod
    def get_user_data_directory() -> Path:
        return get_user_data_directory()

    @staticmethod
    def create_listener(host: str, port: int) -> socket.socket:
        return create_listening_socket(host, port)
