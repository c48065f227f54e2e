"""What all commands share: options, the request context, and terminal prompts."""

import asyncio
import shutil
import sys
from collections.abc import Callable, Coroutine
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from functools import wraps
from typing import Any, override

import click
from pydantic_core import from_json

from offlocal.application import Application
from offlocal.auth.client_detection import detect_from_variables, reject_coding_client
from offlocal.auth.principal import Principal
from offlocal.auth.tokens import authenticate_token, build_principal
from offlocal.cli import output
from offlocal.cli.main import HOME_KEY, home_option
from offlocal.context import RequestContext
from offlocal.errors import OfflocalError, StoreError
from offlocal.models.enums import Role
from offlocal.settings import Settings, find_executable
from offlocal.tools import create_application
from offlocal.utils.choices import find_choice
from offlocal.utils.files import decode_text
from offlocal.utils.times import iso, parse_duration, parse_time
lazy from offlocal.projects.config.adoption import adopt_file_rules
lazy from offlocal.tools import call_tool
lazy from offlocal.tools.decoding import MAX_ARGUMENT_BYTES

_MAX_JSON_ESCAPE_BYTES = 6
_MAX_REPORT_BYTES = 10_000_000
# `init` lists every change that the file makes, and `store` needs its destination to be empty.
# The others evaluate no policy, and reading the file would load every plugin.
_COMMANDS_WITHOUT_ADOPTION = {"init", "store", "approvals", "audit", "memory"}

project_option = click.option(
    "--project", "-p", metavar="SLUG", help="The project. Default: the selected or the only one."
)
branch_option = click.option(
    "--branch", metavar="NAME", help="Read this branch's preview, as for a pull request."
)
yes_option = click.option("--yes", "-y", is_flag=True, help="Do not ask for confirmation.")


class DefaultListGroup(click.Group):
    """A group that runs `list` when no subcommand is given."""

    @override
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        has_no_subcommand = not args or (args[0].startswith("-") and args[0] not in ctx.help_option_names)
        return super().parse_args(
            ctx, ["list", *args] if has_no_subcommand and not ctx.resilient_parsing else args
        )


class LenientChoice(click.Choice[str]):
    """Accepts the same spellings as config.yaml and tool arguments, such as `Staging` or `prod`."""

    @override
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        return super().convert(find_choice(str(value), self.choices) or value, param, ctx)


def env_option[F: Callable[..., Any]](*, required: bool = False) -> Callable[[F], F]:
    return click.option(
        "--env", "-e", "environment", metavar="NAME", required=required, help="The environment."
    )


def with_context(command: Callable[..., None]) -> Callable[..., None]:
    """Add `--home` and `--json`, and pass the person's `RequestContext` as the first argument."""

    @home_option
    @output.json_option
    @click.pass_context
    @wraps(command)
    def wrapper(click_context: click.Context, /, home: str | None, as_json: bool, **options: Any) -> None:
        click_context.meta[output.JSON_MODE_KEY] = as_json
        try:
            app = create_application(
                Settings.load(home or click_context.meta.get(HOME_KEY)), defer_plugins=True
            )
        except OfflocalError as error:
            output.exit_with_error(error)
        try:
            context = _build_context(app, click_context.command.name)
            if click_context.find_root().invoked_subcommand not in _COMMANDS_WITHOUT_ADOPTION:
                with suppress(StoreError):  # A command that needs the store reports this itself.
                    adopt_file_rules(context)
            command(context, **options)
        except OfflocalError as error:
            output.exit_with_error(error, app.credentials.redactor.text)
        finally:
            app.close_database()

    return wrapper


def _build_context(app: Application, command_name: str | None) -> RequestContext:
    if secret := app.settings.environ.get("OFFLOCAL_TOKEN", "").strip():
        if token := authenticate_token(app.database, secret):
            return RequestContext(app, build_principal(token, "cli"))
        raise OfflocalError("OFFLOCAL_TOKEN is wrong or revoked.", "Ask an admin for a new token.")
    if app.settings.database_url and command_name in ("approve", "deny"):
        raise OfflocalError(
            "In a team, the audit log must name who decides.",
            "Set OFFLOCAL_TOKEN to your own token, made with `offlocal token create NAME --role approver`.",
        )
    return RequestContext(app, Principal("cli", Role.ADMIN))


def run_async[T](context: RequestContext, coroutine: Coroutine[Any, Any, T]) -> T:
    async def run_and_close() -> T:
        try:
            return await coroutine
        finally:
            await context.app.close()

    return asyncio.run(run_and_close())


def call_as_agent(context: RequestContext, tool: str, /, **arguments: Any) -> dict[str, Any]:
    """Call a tool with an agent's rights, because running a command does not approve it."""
    if _can_shorten_commands(context.app.settings):
        context.app.settings = replace(context.app.settings, uses_short_commands=True)
    with output.show_progress() as report_progress:
        agent_context = replace(
            context.replace_principal(role=Role.AGENT),
            has_client_timeout=False,
            report_progress=report_progress,
        )
        return run_async(context, call_tool(agent_context, tool, arguments))


def _can_shorten_commands(settings: Settings) -> bool:
    """An agent relays a command to another terminal, which needs the full paths."""
    return (
        is_interactive()
        and not output.is_json_mode()
        and not detect_from_variables(settings.environ)
        and [shutil.which("offlocal")] == find_executable("offlocal")
        and Settings.load().home == settings.home
    )


def raise_result_limit(context: RequestContext) -> None:
    """The limit protects an agent's context. A person's report should be whole."""
    context.app.settings = replace(context.app.settings, max_result_bytes=_MAX_REPORT_BYTES)


def is_interactive() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


def read_stdin(max_bytes: int) -> str:
    return decode_text(sys.stdin.buffer.read(max_bytes + 1), "The input", max_bytes)[0]


def require_terminal(operation: str) -> None:
    reject_coding_client(operation)
    if not is_interactive():
        raise OfflocalError(
            f"{operation} requires a person at a terminal.",
            "Run this command yourself, in a terminal window.",
        )


def require_confirmation(question: str, *, yes: bool = False) -> None:
    """Raise `OfflocalError` unless `yes` is set or the person confirms."""
    if not yes:
        if not is_interactive():
            raise OfflocalError(f"{question} There is no terminal for the prompt.", "Pass --yes.")
        if not click.confirm(question, default=False, err=True):
            raise OfflocalError("Nothing was changed.")


def parse_duration_option(_: click.Context, __: click.Parameter, text: str | None) -> timedelta | None:
    try:
        return None if text is None else parse_duration(text)
    except ValueError as error:
        raise click.BadParameter(str(error)) from None


def parse_time_option(_: click.Context, __: click.Parameter, text: str | None) -> str | None:
    """Return the time as UTC ISO text. A duration counts back from now."""
    try:
        return iso(parse_time(text)) if text else None
    except ValueError as error:
        raise click.BadParameter(str(error)) from None


def parse_json_option(_: click.Context, __: click.Parameter, text: str | None) -> dict[str, Any]:
    try:
        value = from_json(
            (read_stdin(_MAX_JSON_ESCAPE_BYTES * MAX_ARGUMENT_BYTES) if text == "-" else text) or "{}"
        )
    except OfflocalError as error:
        raise click.BadParameter(str(error)) from None
    except ValueError as error:
        raise click.BadParameter(
            f'this is not JSON ({error}). Write it as \'{{"name": "value"}}\'.'
        ) from None
    if not isinstance(value, dict):
        raise click.BadParameter('expected a JSON object, as in \'{"name": "value"}\'.')
    return value
