"""The sample project with all five providers in the sandbox, for one benchmark."""

import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace

import httpx

from benchmarks.stdio_client import StdioClient
from offlocal.auth.principal import Principal
from offlocal.cli.demo.fake_providers import FakeProviders, write_sample_checkout
from offlocal.cli.demo.server import serve_fake_providers
from offlocal.context import RequestContext
from offlocal.models.enums import Role
from offlocal.settings import Settings, find_executable
from offlocal.tools import create_application
from tests.plugins.console.harness import ConsoleHarness

BENCHMARKS_DIRECTORY = Path(__file__).parent


@dataclass(frozen=True)
class SampleProject:
    fake_providers: FakeProviders
    admin: RequestContext
    checkout: Path
    variables: dict[str, str]

    def connect(self, **variables: str) -> StdioClient:
        return StdioClient(find_executable("offlocal-mcp"), self.variables | variables, self.checkout)

    @contextmanager
    def open_console(self) -> Iterator[httpx.Client]:
        """Signed in to a console on loopback."""
        host = SimpleNamespace(app=self.admin.app, person=self.admin, close=lambda: None)
        with closing(ConsoleHarness(host, self.checkout.parent / "preferences.json")) as running:
            yield running.sign_in()


@contextmanager
def open_sample_project(
    *, latency: float = 0, prepare: Callable[[FakeProviders], None] = lambda _: None
) -> Iterator[SampleProject]:
    with tempfile.TemporaryDirectory() as directory:
        checkout = write_sample_checkout(Path(directory) / "checkout")
        admin = RequestContext(
            create_application(Settings.load(Path(directory) / "home", {})),
            Principal("benchmark", Role.ADMIN),
        )
        fake_providers = FakeProviders(admin.app.registry.plugins.values())
        fake_providers.create_sample_project(admin)
        prepare(fake_providers)
        with serve_fake_providers(fake_providers, latency_seconds=latency) as variables:
            variables["OFFLOCAL_HOME"] = str(admin.app.settings.home)
            del variables["OFFLOCAL_PLUGINS"]  # Every installed plugin is loaded.
            yield SampleProject(fake_providers, admin, checkout, variables)
        admin.app.close_database()


@contextmanager
def run_helper_server(script_name: str, *arguments: object) -> Iterator[int]:
    """Run a server from this directory in its own process, and yield the port that it prints."""
    command = [sys.executable, str(BENCHMARKS_DIRECTORY / script_name), *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        assert server.stdout
        try:
            yield int(server.stdout.readline())
        finally:
            server.terminate()


@contextmanager
def run_rows_api() -> Iterator[str]:
    with run_helper_server("rows_api.py") as port:
        yield f"http://127.0.0.1:{port}"
