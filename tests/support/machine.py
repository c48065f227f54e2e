"""Fixtures that run the CLI in this process, on a temporary machine."""

import json
import os
from dataclasses import dataclass
from pathlib import Path

import keyring
import pytest
from click.testing import CliRunner

from offlocal.auth.principal import Principal
from offlocal.cli import common
from offlocal.cli.demo.fake_providers import FakeProviders
from offlocal.cli.demo.server import serve_fake_providers
from offlocal.cli.main import offlocal
from offlocal.context import RequestContext
from offlocal.models.enums import Role
from offlocal.policy.analysis import predict_decision
from offlocal.settings import Settings
from offlocal.targets.resolver import Resolver
from offlocal.tools import create_application
from tests.support.file_keyring import FileKeyring

INHERITED_VARIABLES = {"PATH", "SYSTEMROOT", "PATHEXT", "COMSPEC", "TEMP", "TMP", "PYTEST_CURRENT_TEST"}


@dataclass
class Machine:
    """A user directory, a checkout and a keyring, all temporary."""

    user: Path
    checkout: Path
    context: RequestContext
    monkeypatch: pytest.MonkeyPatch

    @property
    def home(self):
        return self.checkout / ".offlocal"

    @property
    def agent(self):
        return RequestContext(self.context.app, Principal("agent"))

    def write(self, name, content):
        path = self.checkout / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def run(self, *arguments, stdin=None, terminal=False, code=0):
        self.monkeypatch.setattr(common, "is_interactive", lambda: terminal)
        result = CliRunner().invoke(offlocal, arguments, input=stdin, catch_exceptions=False)
        assert result.exit_code == code, result.output
        return result

    def run_json(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--json", **options).stdout)

    def apply_config(self, config, *arguments, **options):
        self.write(".offlocal/config.yaml", config)
        return self.run("init", *arguments, **options).output

    def get_mappings(self):
        catalog = self.context.load_catalog()
        return {
            (
                catalog.environments_by_id[mapping.environment_id].environment.name,
                mapping.provider,
                mapping.component,
            ): mapping
            for mapping in catalog.mappings
        }

    def get_environment(self, environment):
        return Resolver(self.context).resolve_environment(None, environment)

    def predict_effect(self, environment, provider, capability):
        plugin = self.context.app.registry.get_plugin(provider)
        return predict_decision(self.context, self.get_environment(environment), plugin, capability).effect


@pytest.fixture
def machine(tmp_path, monkeypatch):
    user, checkout = tmp_path.resolve() / "user", tmp_path.resolve() / "acme-crm"
    (checkout / ".git").mkdir(parents=True)
    for name in os.environ.keys() - INHERITED_VARIABLES:
        monkeypatch.delenv(name)
    for name in ("HOME", "USERPROFILE", "WIN_PD_OVERRIDE_APPDATA", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(name, str(user))
    monkeypatch.setenv("TEST_KEYRING", str(tmp_path / "keyring"))
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
    monkeypatch.setattr(keyring.core, "_keyring_backend", FileKeyring())
    monkeypatch.chdir(checkout)
    app = create_application(Settings.load())
    yield Machine(user, checkout, RequestContext(app, Principal("test", Role.ADMIN)), monkeypatch)
    app.close_database()


@pytest.fixture
def sandbox(machine, monkeypatch):
    fake_providers = FakeProviders(machine.context.app.registry.plugins.values())
    with serve_fake_providers(fake_providers) as variables:
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        yield fake_providers
