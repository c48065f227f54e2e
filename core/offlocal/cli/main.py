"""`offlocal`. The overview imports no command module, which keeps `--help` quick."""

import atexit
import gc
import io
import sys
from functools import cached_property
from importlib import import_module
from typing import Any, override
lazy from importlib.metadata import EntryPoint, entry_points

import click

from offlocal import __version__
from offlocal.errors import OfflocalError, suggest
lazy from offlocal.cli.output import exit_with_error

HOME_KEY = "offlocal.home"
home_option = click.option(
    "--home", metavar="DIR", help="The home directory. Default: the nearest .offlocal."
)

# Each command's module and summary. Its function has the command's name with `_command` added.
_SECTIONS = {
    "Get started": {
        "demo": ("demo.command", "Run a sample scenario against fake providers."),
        "init": ("init", "Apply config.yaml, or propose a project for this checkout."),
        "install": ("install", "Add offlocal to a coding agent's config."),
        "uninstall": ("install", "Remove offlocal from a coding agent's config."),
        "login": ("login", "Store a provider's token in the OS keyring."),
        "logout": ("login", "Remove a token from the OS keyring."),
        "doctor": ("doctor.command", "Check plugins, credentials, mappings and the server."),
    },
    "Decide": {
        "approvals": ("approvals", "List open approval requests, or show one."),
        "approve": ("approvals", "Show a request and approve it."),
        "deny": ("approvals", "Deny a request, or revoke an approval."),
        "policy": ("policy", "List, add, remove, check, export and test rules."),
        "unlock": ("policy", "Make destructive actions approvable for a limited time."),
        "audit": ("audit", "Read, verify, export and archive the audit log."),
    },
    "Work": {
        "context": ("context", "Show a project's resources, state and policy."),
        "logs": ("providers", "Read logs from every mapped provider."),
        "diagnose": ("diagnose", "Find out why an environment is broken."),
        "compare": ("diagnose", "Show what differs between two environments."),
        "deploy": ("providers", "Deploy, and wait for the result."),
        "verify": ("verify", "Request the deployed site and check its error rate."),
        "release": ("release", "Bring one environment to what another runs, with one approval."),
        "timeline": ("timeline", "List deployments, changes and errors in order."),
        "actions": ("providers", "List or search the actions."),
        "call": ("providers", "Call any tool through the guard."),
        "memory": ("memory", "List, add and remove notes."),
    },
    "Configure": {
        "project": ("projects", "Create, list, select, rename and remove projects."),
        "env": ("environments", "Add, list, change, rename and remove environments."),
        "map": ("mappings", "Map a provider's resource to an environment."),
        "mappings": ("mappings", "List, confirm and remove mappings."),
        "secret": ("secret", "Store values that agents use by name only."),
        "schema": ("schema", "Print the JSON Schema of config.yaml."),
        "plugins": ("plugins", "List the installed plugins."),
        "plugin": ("plugin_new", "Generate a new plugin package."),
    },
    "Serve": {
        "serve": ("serve", "Serve MCP over HTTP."),
        "token": ("tokens", "Create, list and revoke a team's tokens."),
        "store": ("store", "Copy the local store into PostgreSQL."),
    },
}
_COMMANDS = {name: entry for section in _SECTIONS.values() for name, entry in section.items()}
_SEPARATE_PACKAGES = {
    "hook": ("offlocal-shell", "Check a shell command for a coding client."),
    "console": ("offlocal-console", "Open the web console."),
    "upstream": ("offlocal-gateway", "Put other MCP servers behind the guard."),
    "run": ("offlocal-runtime", "Run an app so that agents can read its logs."),
}


class _LazyGroup(click.Group):
    @cached_property
    def _plugin_commands(self) -> dict[str, EntryPoint]:
        return {
            entry_point.name: entry_point
            for entry_point in entry_points(group="offlocal.commands")
            if entry_point.name not in _COMMANDS
        }

    @override
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*_COMMANDS, *self._plugin_commands]

    @override
    def get_command(self, ctx: click.Context, cmd_name: str) -> Any:
        if cmd_name in _COMMANDS:
            return getattr(import_module(f"offlocal.cli.{_COMMANDS[cmd_name][0]}"), f"{cmd_name}_command")
        if cmd_name in self._plugin_commands:
            return self._plugin_commands[cmd_name].load()
        if ctx.resilient_parsing:
            return None
        if cmd_name in _SEPARATE_PACKAGES:
            package = _SEPARATE_PACKAGES[cmd_name][0]
            raise OfflocalError(
                f"`offlocal {cmd_name}` comes with {package}.", f"Install plugins/{package} from the clone."
            )
        suggestion = suggest(cmd_name, self.list_commands(ctx), listing=False)
        raise click.UsageError(f"There is no such command. {suggestion}", ctx)

    @override
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections = {
            **_SECTIONS,
            "From other packages": {
                name: _SEPARATE_PACKAGES.get(name, ("", "")) for name in self._plugin_commands
            },
        }
        for title, commands in sections.items():
            if commands:
                with formatter.section(title):
                    formatter.write_dl([(f"{name:<9}", summary) for name, (_, summary) in commands.items()])


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="offlocal %(version)s")
@home_option
@click.pass_context
def offlocal(click_context: click.Context, home: str | None) -> None:
    """Let a coding agent work on your real systems without touching the wrong one."""
    click_context.meta[HOME_KEY] = home


def main() -> None:
    # The interpreter's last garbage collection would take a fifth of a short command's time.
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        # On Windows click would expand `*` and `$NAME` even inside quotes, so in SQL and notes too.
        offlocal(prog_name="offlocal", windows_expand_args=False)
    except OfflocalError as error:
        exit_with_error(error)
