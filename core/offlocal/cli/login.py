"""`offlocal login` and `offlocal logout`."""

import re

import click

from offlocal.auth.credentials import get_account_variable, normalize_account
from offlocal.cli import common, output
from offlocal.cli.common import with_context
from offlocal.cli.keyring_prompt import extra_arguments_parameter, read_secret, reject_extra_arguments
from offlocal.context import RequestContext
from offlocal.errors import OfflocalError, quoted, suggest
from offlocal.plugin import ProviderSpec, Resource

_account_option = click.option("--account", metavar="NAME", help="A named account, such as client-a.")


@click.command("login")
@click.argument("provider", required=False)
@extra_arguments_parameter
@_account_option
@click.option("--variable", metavar="NAME", help="The variable, if the provider has several.")
@with_context
def login_command(
    context: RequestContext,
    provider: str | None,
    extra_arguments: tuple[str, ...],
    account: str | None,
    variable: str | None,
) -> None:
    """Store a provider's token in the OS keyring. It is read from a hidden prompt or stdin.

    Without PROVIDER, list the tokens that are set, and where.
    """
    reject_extra_arguments(extra_arguments)
    if provider is None:
        _list_credentials(context)
        return
    if not variable and (login := context.app.registry.get_plugin(provider).spec.login):
        output.print_success(
            common.run_async(context, login(normalize_account(account) if account else None))
        )
        return
    spec = _get_provider_spec(context, provider)
    variable, account = _select_variable(spec, variable), normalize_account(account) if account else None
    name = get_account_variable(variable, account)
    token = read_secret(name).strip()
    if not re.fullmatch(r"[!-~]+", token) or token[0] in "\"'" or token.startswith(f"{name}="):
        raise OfflocalError(
            "The input is not a token.", "Enter only the token, without a name, quotes or spaces."
        )
    context.app.credentials.keyring.set(name, token)
    lines = [f"Stored {name} in the OS keyring. `offlocal doctor` checks it."]
    if _is_from_environment(context, variable, account):
        lines.append(f"{name} is also set in this shell, and that value is used first.")
    output.print_success("\n".join(lines), variable=name)


@click.command("logout")
@click.argument("provider")
@_account_option
@click.option("--variable", metavar="NAME", help="Remove only this variable.")
@with_context
def logout_command(context: RequestContext, provider: str, account: str | None, variable: str | None) -> None:
    """Remove a provider's tokens from the OS keyring. They stay valid until you revoke them."""
    if not variable and (logout := context.app.registry.get_plugin(provider).spec.logout):
        output.print_success(
            common.run_async(context, logout(normalize_account(account) if account else None))
        )
        return
    spec, keyring = _get_provider_spec(context, provider), context.app.credentials.keyring
    variables = [_select_variable(spec, variable)] if variable else [*spec.credentials, *spec.settings]
    names = [
        get_account_variable(candidate, normalize_account(account) if account else None)
        for candidate in variables
    ]
    removed = [name for name in names if name in keyring.list_names()]
    for name in removed:
        keyring.remove(name)
    lines = [f"Removed {name} from the OS keyring." for name in removed] or [
        f"The OS keyring has no {' or '.join(names)}. `offlocal login` lists what is set."
    ]
    lines += [
        f"{name} is still set in this shell." for name in names if context.app.settings.environ.get(name)
    ]
    output.print_success("\n".join(lines), removed=removed)


def _get_provider_spec(context: RequestContext, provider: str) -> ProviderSpec:
    spec = context.app.registry.get_plugin(provider).spec
    if not spec.credentials:
        raise OfflocalError(f"{spec.title} needs no token.")
    return spec


def _select_variable(spec: ProviderSpec, text: str | None) -> str:
    variables = [*spec.credentials, *spec.settings]
    if text:
        # One word of the name is enough, such as `test` or `live`.
        matches = [
            candidate for candidate in variables if text.strip().upper() in (candidate, *candidate.split("_"))
        ]
        if len(matches) != 1:
            raise OfflocalError(f"{spec.title} has no variable {quoted(text)}.", suggest(text, variables))
        return matches[0]
    # Unless a mapping chooses between the variables, any of them works.
    if len(spec.credentials) == 1 or spec.resource.credential_variables is Resource.credential_variables:
        return spec.credentials[0]
    if not common.is_interactive():
        raise OfflocalError(
            f"{spec.title} has several credentials.", f"Pass --variable {' or '.join(spec.credentials)}."
        )
    return _select_variable(spec, click.prompt(f"Variable ({', '.join(spec.credentials)})", err=True))


def _is_from_environment(context: RequestContext, variable: str, account: str | None) -> bool:
    """An unexpanded placeholder in the environment is ignored in favour of the keyring."""
    value = context.app.settings.environ.get(get_account_variable(variable, account), "").strip()
    return bool(value) and context.app.credentials.find(variable, account) == value


def _list_credentials(context: RequestContext) -> None:
    context.app.registry.load_stored_plugins()
    credentials = context.app.credentials
    rows = [
        {
            "provider": plugin.name,
            "account": account or "default",
            "variable": get_account_variable(variable, account),
            "source": "environment" if _is_from_environment(context, variable, account) else "keyring",
        }
        for plugin in context.app.registry.plugins.values()
        for variable in plugin.spec.credentials
        for account in credentials.list_accounts([variable])
    ]
    columns = ["provider", "account", "variable", "source"]
    empty = "No token is set. Run `offlocal login PROVIDER`."
    output.print_list({"status": "ok", "credentials": rows}, "credentials", columns, empty)
