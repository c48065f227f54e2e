"""`offlocal token`."""

from typing import Any

import click

from offlocal.cli import output
from offlocal.cli.common import DefaultListGroup, LenientChoice, with_context
from offlocal.context import RequestContext
from offlocal.models.enums import Role
from offlocal.models.records import Token
from offlocal.teams import tokens


@click.group("token", cls=DefaultListGroup)
def token_command() -> None:
    """Create, list and revoke a team's tokens."""


@token_command.command("create")
@click.argument("name")
@click.option("--role", type=LenientChoice([role.value for role in Role]), default="agent", show_default=True)
@click.option(
    "--project",
    "-p",
    "projects",
    metavar="SLUG",
    multiple=True,
    help="Limit it to this project. Repeatable. Default: all.",
)
@with_context
def create_token(context: RequestContext, name: str, role: str, projects: tuple[str, ...]) -> None:
    """Create a token and print its secret, once."""
    token, secret = tokens.create_token(context, name, Role(role), projects)
    if not output.is_json_mode():
        output.print_line(f"Created {token.name} ({token.role}). Its secret is shown only now:", err=True)
    output.print_success(secret, token=_serialize_token(token), secret=secret)


@token_command.command("list")
@with_context
def list_tokens(context: RequestContext) -> None:
    """List the tokens, without their secrets."""
    records = [_serialize_token(token) for token in tokens.list_tokens(context)]
    output.print_reply(
        {"status": "ok", "tokens": records},
        lambda _: output.print_table(
            ["name", "role", "projects", "created", "revoked"],
            ([*{**record, "projects": record["projects"] or "(all)"}.values()] for record in records),
            empty="No token yet. Run `offlocal token create NAME`.",
        ),
    )


@token_command.command("revoke")
@click.argument("name")
@with_context
def revoke_token(context: RequestContext, name: str) -> None:
    """Revoke a token on every replica, and close its open requests."""
    tokens.revoke_token(context, name)
    output.print_success(f"Revoked {name}.")


def _serialize_token(token: Token) -> dict[str, Any]:
    return {
        "name": token.name,
        "role": token.role,
        "projects": token.projects and sorted(token.projects),
        "created_at": token.created_at[:19] + "Z",
        "revoked_at": token.revoked_at and token.revoked_at[:19] + "Z",
    }
