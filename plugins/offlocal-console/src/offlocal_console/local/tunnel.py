"""OpenAI's Secure MCP Tunnel, through a `tunnel-client` that the person installed."""

import asyncio
import re
import secrets
import shlex
import shutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, fields, replace

from offlocal.plugin import OfflocalError, quoted
from offlocal.services import Installation
from offlocal_console.local import exposed, options
from offlocal_console.local.process import ChildProcess, ProcessStatus
from offlocal_console.local.server import LocalServer, start_http_server

KEY_VARIABLE = "CONTROL_PLANE_API_KEY"
_NAME_PATTERN = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,79}")
_COMMAND_TIMEOUT_SECONDS = 60
_STARTUP_CHECK_SECONDS = 1


@dataclass(frozen=True)
class Profile:
    program: str = ""
    name: str = "offlocal"
    tunnel_id: str = ""
    transport: str = "stdio"
    port: str = "8001"
    plugins: str = "repo"
    created_with: str = ""
    """The `init` command that last wrote it."""


class Tunnel:
    def __init__(self, installation: Installation, server: LocalServer) -> None:
        self.process = ChildProcess(installation)
        self.api_key = installation.environ.get(KEY_VARIABLE, "").strip()
        self._installation, self._server = installation, server
        self._command_process = ChildProcess(installation, shared_log_owner=self.process)
        self._http_server = ChildProcess(installation, shared_log_owner=self.process)
        self._token = secrets.token_urlsafe()
        self._lock = asyncio.Lock()

    def get_status(self) -> ProcessStatus:
        if self.process.is_running and self.load_profile().transport == "http":
            # The tunnel serves nothing once its HTTP server has exited.
            return ProcessStatus(is_running=True, exit_code=self._http_server.exit_code)
        return self.process.get_status()

    def load_profile(self) -> Profile:
        saved_values = self._server.preferences.read_section("tunnel")
        return Profile(
            **{
                field.name: saved_values[field.name]
                for field in fields(Profile)
                if field.name in saved_values
            }
        )

    def find_program(self, profile: Profile) -> str | None:
        return shutil.which(profile.program or "tunnel-client", path=self._installation.environ.get("PATH"))

    def set_api_key(self, key: str) -> None:
        if not re.fullmatch(r"[!-~]{8,}", key):
            raise OfflocalError("That is not an API key.", "Copy it again, without spaces.")
        self.api_key = key
        self._installation.register_secret(key)

    async def create_profile(self, profile: Profile) -> None:
        async with self._lock_while_stopped():
            await self._write_profile(profile)

    async def run_doctor(self) -> tuple[bool, list[str]]:
        async with self._lock_while_stopped():
            profile = await self._prepare_profile()
            has_passed = await self._run_command(profile, "doctor", "--profile", profile.name, "--explain")
            return has_passed, self._command_process.read_last_output()

    async def start(self) -> None:
        async with self._lock_while_stopped():
            profile = await self._prepare_profile()
            await self.process.start(
                [self._require_program(profile), "run", "--profile", profile.name],
                self._build_environ(profile),
            )
            if await self.process.wait(_STARTUP_CHECK_SECONDS):
                raise self.process.build_error("The tunnel exited immediately.")

    async def stop(self) -> None:
        for process in (self.process, self._command_process, self._http_server):
            await process.stop()

    @asynccontextmanager
    async def _lock_while_stopped(self) -> AsyncIterator[None]:
        async with self._lock:
            if self.process.is_running:
                raise OfflocalError("Stop the tunnel first.")
            try:
                yield
            finally:
                if not self.process.is_running:
                    await self._http_server.stop()

    async def _prepare_profile(self) -> Profile:
        profile = self.load_profile()
        if not profile.created_with:
            raise OfflocalError("Create the profile first.")
        if not self.api_key:
            raise OfflocalError("Enter the API key first.")
        # The Server page may have changed the repository or its access mode since.
        if shlex.join(self._build_init_arguments(profile)) != profile.created_with:
            await self._write_profile(profile)
        if profile.transport == "http":
            self._installation.register_secret(self._token)
            http_variables = {"MCP_TRANSPORT": options.HTTP, "HTTP_PORT": profile.port}
            environ = self._server.get_inherited_environ() | {"HTTP_AUTH_TOKEN": self._token}
            await self._http_server.stop()
            await start_http_server(
                self._http_server,
                exposed.build_command(self._build_server_variables(profile) | http_variables),
                environ,
            )
        return profile

    async def _write_profile(self, profile: Profile) -> None:
        for text, noun in ((profile.name, "a profile's name"), (profile.tunnel_id, "a tunnel's ID")):
            if not _NAME_PATTERN.fullmatch(text) or self._installation.redact_text(text) != text:
                raise OfflocalError(f"{quoted(text)} cannot be {noun}.", "Use letters, digits, _ and -.")
        options.validate_variables(self._installation, {"HTTP_PORT": profile.port})
        if not profile.plugins:
            raise OfflocalError("Choose at least one plugin.")
        for name in profile.plugins.split():
            self._installation.get_provider(name)
        arguments, previous_profile = self._build_init_arguments(profile), self.load_profile()
        # A profile that someone else made is never overwritten.
        force_arguments = (
            ["--force"] if previous_profile.created_with and previous_profile.name == profile.name else []
        )
        if not await self._run_command(profile, *arguments, *force_arguments):
            raise self._command_process.build_error("tunnel-client did not create the profile.")
        self._server.preferences.write_section(
            "tunnel", vars(replace(profile, created_with=shlex.join(arguments)))
        )

    def _build_init_arguments(self, profile: Profile) -> list[str]:
        if profile.transport == "http":
            sample = "sample_mcp_remote_no_auth"
            target = ["--mcp-server-url", f"http://127.0.0.1:{profile.port}/mcp"]
        else:
            # tunnel-client splits this like a POSIX shell, on Windows too.
            command = shlex.join(
                exposed.build_command(self._build_server_variables(profile) | {"MCP_TRANSPORT": "stdio"})
            )
            sample, target = "sample_mcp_stdio_local", ["--mcp-command", command]
        names = ["--profile", profile.name, "--tunnel-id", profile.tunnel_id]
        return ["init", "--sample", sample, *names, *target]

    def _build_server_variables(self, profile: Profile) -> dict[str, str]:
        return {
            "OFFLOCAL_HOME": str(self._installation.home),
            "OFFLOCAL_PLUGINS": profile.plugins,
            # The other end of this stdio is a remote service, which cannot prove that a person answered.
            "OFFLOCAL_APPROVAL": "out-of-band",
            "REPO_ROOT": str(self._installation.checkout),
            **self._server.get_stdio_variables(),
        }

    def _build_environ(self, profile: Profile) -> dict[str, str]:
        environ = exposed.remove_other_credentials(
            profile.plugins.split(), self._installation, self._server.get_inherited_environ()
        )
        environ.setdefault("HEALTH_LISTEN_ADDR", "127.0.0.1:0")  # Its own 8080 is often a dev server's.
        if profile.transport == "http":
            environ["OFFLOCAL_AUTHORIZATION"] = f"Bearer {self._token}"
            for name in ("MCP_EXTRA_HEADERS", "MCP_DISCOVERY_EXTRA_HEADERS"):
                environ[name] = "Authorization: env:OFFLOCAL_AUTHORIZATION"
        return environ | ({KEY_VARIABLE: self.api_key} if self.api_key else {})

    def _require_program(self, profile: Profile) -> str:
        if path := self.find_program(profile):
            return path
        raise OfflocalError("tunnel-client was not found.", "Install it, or give its full path.")

    async def _run_command(self, profile: Profile, *arguments: str) -> bool:
        await self._command_process.start(
            [self._require_program(profile), *arguments], self._build_environ(profile)
        )
        if not await self._command_process.wait(_COMMAND_TIMEOUT_SECONDS):
            await self._command_process.stop()
            raise self._command_process.build_error("tunnel-client did not finish within a minute.")
        return self._command_process.exit_code == 0
