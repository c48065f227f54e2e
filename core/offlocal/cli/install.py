"""`offlocal install` and `offlocal uninstall`."""

import json
from pathlib import Path
from urllib.parse import urlsplit

import click

from offlocal.application import Application
from offlocal.cli import output
from offlocal.cli.clients import CLIENTS, TOKEN_VARIABLE, Client, list_forwarded_variables
from offlocal.cli.clients.config_file import ConfigFile
from offlocal.cli.clients.entries import (
    Entry,
    build_http_entry,
    build_stdio_entry,
    get_entry_command,
    render_entry,
)
from offlocal.cli.clients.file_changes import FileChange, apply_changes
from offlocal.cli.clients.git import plan_exclusion
from offlocal.cli.clients.hooks import HookPlan, plan_hook_addition, plan_hook_removal
from offlocal.cli.clients.installation import plan_entry_addition, plan_entry_removal
from offlocal.cli.clients.location import (
    SERVER_PROGRAM,
    EntryLocation,
    choose_stdio_location,
    list_entry_locations,
)
from offlocal.cli.clients.rules import list_rule_files
from offlocal.cli.clients.tokens import contains_token
from offlocal.cli.common import with_context
from offlocal.context import RequestContext
from offlocal.errors import OfflocalError, quoted, suggest
from offlocal.settings import Settings
from offlocal.utils.git import find_git_root

_CLIENT_ALIASES = {"gemini-cli": "gemini", "vs-code": "vscode"}
_CLIENT_LIST = f"CLIENT is one of: {', '.join(CLIENTS)}."
_client_argument = click.argument(
    "client_name",
    metavar="CLIENT",
    default="",
    shell_complete=lambda _, __, prefix: [name for name in CLIENTS if name.startswith(prefix)],
)
_user_option = click.option("--user", is_flag=True, help="Use your own config instead of the checkout's.")


@click.command("install", epilog=_CLIENT_LIST)
@_client_argument
@_user_option
@click.option("--url", help="Connect to a running `offlocal serve` instead of starting a server.")
@click.option("--print", "print_only", is_flag=True, help="Show the entry, and write nothing.")
@click.option(
    "--rules/--no-rules",
    "add_rules",
    default=True,
    help="Add rules that deny the agent `offlocal approve` and offlocal's files. Default: add them.",
)
@click.option(
    "--hook/--no-hook",
    "add_hook",
    default=True,
    help="Apply policy to the agent's shell commands. Default: on if offlocal-shell is installed.",
)
@with_context
def install_command(
    context: RequestContext,
    client_name: str,
    user: bool,
    url: str | None,
    print_only: bool,
    add_rules: bool,
    add_hook: bool,
) -> None:
    """Add offlocal to a coding agent's config. No token is written."""
    app = context.app
    client, checkout = _get_client(client_name), _get_checkout(app.settings, user)
    if url:
        location, entry = (
            list_entry_locations(client, checkout)[0],
            build_http_entry(client, _validate_url(url)),
        )
    else:
        location, command = choose_stdio_location(client, checkout, app.settings)
        entry = build_stdio_entry(client, command, None, list_forwarded_variables(app))
    path = location.path
    if print_only:
        snippet = render_entry(client, entry)
        output.print_success(snippet.rstrip(), file=str(path), snippet=snippet)
        parent_keys = "".join(f"[{json.dumps(key)}]" for key in location.keys[:-2])
        output.print_line(f"This goes in {path}{f', under {parent_keys}' if parent_keys else ''}.", err=True)
        return

    is_machine_specific = get_entry_command(entry)[:1] not in ([], [SERVER_PROGRAM])
    entry_change = plan_entry_addition(client, location, entry)
    exclusion = None
    if location.checkout:
        exclusion = plan_exclusion(location.checkout, path, excluded=is_machine_specific)
    rule_changes = _plan_rule_additions(client, checkout, app.settings) if add_rules else []
    changes = list(filter(None, [entry_change, exclusion, *rule_changes]))
    hook_plan = HookPlan()
    if add_hook:
        hook_plan = plan_hook_addition(client, checkout, app.settings, changes, is_remote=bool(url))
    apply_changes([*changes, *hook_plan.changes])

    notes = [*(f"Added deny rules to {change.path}." for change in rule_changes), *hook_plan.notes]
    if exclusion and is_machine_specific:
        notes.append(f"The entry has paths of this machine, so its file is now listed in {exclusion.path}.")
    if url:
        notes.append(f"Set {TOKEN_VARIABLE} where {client.title} starts.")
    notes += _list_variable_warnings(app, location)
    summary = f"Added offlocal to {path}." if entry_change else f"{path} has offlocal already."
    changed = bool(entry_change or rule_changes or hook_plan.changes)
    output.print_success(
        "\n".join([summary, *notes, client.next_step]), file=str(path), changed=changed, notes=notes
    )


@click.command("uninstall", epilog=_CLIENT_LIST)
@_client_argument
@_user_option
@with_context
def uninstall_command(context: RequestContext, client_name: str, user: bool) -> None:
    """Remove offlocal from a coding agent's config. The store and config.yaml are kept."""
    settings = context.app.settings
    client, checkout = _get_client(client_name), _get_checkout(settings, user)
    path = client.get_config_path(checkout)
    rule_files = list_rule_files(client, checkout, settings)
    # The user's rules also protect other checkouts, so only --user removes them.
    user_rule_file = rule_files.pop(0) if rule_files and not user else None
    entry_changes = plan_entry_removal(client, checkout)
    rule_changes = list(filter(None, (rule_file.plan_removal() for rule_file in rule_files)))
    exclusion = plan_exclusion(checkout, path, excluded=False) if checkout and client.project_file else None
    changes = list(filter(None, [*entry_changes, *rule_changes, exclusion]))
    hook_plan = plan_hook_removal(client, checkout, changes)
    apply_changes([*changes, *hook_plan.changes])

    lines = [f"Removed offlocal from {change.path}." for change in entry_changes]
    if not lines:
        hint = " For your own config, add --user." if path != client.user_file() else ""
        lines.append(f"{path} has no offlocal entry.{hint}")
    lines += [f"Removed the deny rules from {change.path}." for change in rule_changes]
    lines += hook_plan.notes
    if user_rule_file and user_rule_file.path.exists():
        lines.append(f"Deny rules in {user_rule_file.path} apply to every checkout. --user removes them.")
    output.print_success(
        "\n".join(lines), file=str(path), changed=bool(entry_changes or rule_changes or hook_plan.changes)
    )


def _get_client(name: str) -> Client:
    normalized_name = "-".join(name.lower().replace("_", " ").split())
    if client := CLIENTS.get(_CLIENT_ALIASES.get(normalized_name, normalized_name)):
        return client
    if not normalized_name:
        raise click.UsageError(f"Name a client. {_CLIENT_LIST}")
    raise OfflocalError(f"There is no client {quoted(name)}.", suggest(name, CLIENTS))


def _get_checkout(settings: Settings, user: bool) -> Path | None:
    return None if user else find_git_root(settings.checkout)


def _validate_url(url: str) -> str:
    try:
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and not ("@" in parts.netloc or parts.query):
            return url
    except ValueError:
        pass
    raise OfflocalError(
        "--url must be an http or https URL without credentials or a query.",
        "For example: http://127.0.0.1:8000/mcp.",
    )


def _plan_rule_additions(client: Client, checkout: Path | None, settings: Settings) -> list[FileChange]:
    try:
        changes = [rule_file.plan_addition() for rule_file in list_rule_files(client, checkout, settings)]
    except OfflocalError as error:
        raise OfflocalError(error.message, f"{error.next_step} --no-rules skips this file.") from None
    return list(filter(None, changes))


def _list_variable_warnings(app: Application, location: EntryLocation) -> list[str]:
    """Warn about the variables that were kept from an existing entry."""
    entry: Entry = ConfigFile(location.path).get(*location.keys)
    variables = entry.get("env") or entry.get("environment")
    if not isinstance(variables, dict):
        return []
    warnings = []
    if "OFFLOCAL_HOME" in variables and "--home" in get_entry_command(entry):
        warnings.append(f"The entry's OFFLOCAL_HOME is now overridden by --home {app.settings.home}.")
    elif "OFFLOCAL_HOME" in variables:
        warnings.append(f"The entry sets OFFLOCAL_HOME. Remove it to use {app.settings.home}.")
    if contains_token(app, json.dumps(variables, indent=1, default=str)):
        warnings.append("The entry contains a token. Move it to the keyring with `offlocal login`.")
    return warnings
