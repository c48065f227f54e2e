"""The five providers together, in memory or as real processes on a loopback sandbox."""

import json
import os
import subprocess
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import offlocal_github
import offlocal_railway
import offlocal_stripe
import offlocal_supabase
import offlocal_vercel
from offlocal.auth.principal import Principal
from offlocal.cli.demo.fake_providers import FakeProviders, write_sample_checkout
from offlocal.cli.demo.server import serve_fake_providers
from offlocal.context import RequestContext
from offlocal.models.enums import Role
from offlocal.settings import Settings, find_executable
from offlocal.tools import create_application

PROVIDERS = tuple(
    module.provider
    for module in (offlocal_github, offlocal_railway, offlocal_stripe, offlocal_supabase, offlocal_vercel)
)
PROVIDER_NAMES = ",".join(provider.spec.name for provider in PROVIDERS)


def get_minimal_environ():
    """Enough to start a program, and none of the developer's tokens."""
    names = ("PATH", "SYSTEMROOT", "TMPDIR", "TEMP", "TMP", "PYTHONPYCACHEPREFIX")
    return {name: os.environ[name] for name in names if name in os.environ}


def parse_reply(result):
    (block,) = result.content
    return json.loads(block.text)


@dataclass
class Stack:
    fake_providers: FakeProviders
    context: RequestContext
    checkout: Path
    environ: dict

    def run_cli(self, *arguments, **options):
        command = [*find_executable("offlocal"), *arguments]
        options = {"env": self.environ, "cwd": self.checkout, "encoding": "utf-8", **options}
        return subprocess.run(command, capture_output=True, timeout=60, **options)


@contextmanager
def start_stack(directory):
    context = RequestContext(
        create_application(Settings.load(directory / "home", {"OFFLOCAL_PLUGINS": PROVIDER_NAMES})),
        Principal("test", Role.ADMIN),
    )
    fake_providers = FakeProviders(context.app.registry.plugins.values())
    fake_providers.create_sample_project(context)
    with serve_fake_providers(fake_providers) as variables:
        home_variables = {
            "OFFLOCAL_HOME": str(directory / "home"),
            "HOME": str(directory),
            "USERPROFILE": str(directory),
        }
        yield Stack(
            fake_providers,
            context,
            write_sample_checkout(directory / "checkout"),
            get_minimal_environ() | variables | home_variables,
        )
    context.app.close_database()
