"""`offlocal upstream`."""

from typing import get_args

import click

from offlocal.plugin import Capability, OfflocalError, quoted, suggest
from offlocal.services import ClientServer, Terminal, Workspace
from offlocal.sql import Dialect
from offlocal_gateway.definition import Upstream, format_proposals
from offlocal_gateway.importing import EntryConverter, build_upstream_name
from offlocal_gateway.launch import Launch, build_launch
from offlocal_gateway.provider import build_action_name
from offlocal_gateway.service import UpstreamService

_yes_option = click.option("--yes", "-y", is_flag=True, help="Do not ask for confirmation.")
_account_option = click.option(
    "--account", metavar="NAME", help="List the tools with this account's credentials."
)


@click.group("upstream")
def upstream_command() -> None:
    """Put other MCP servers behind the guard."""


@upstream_command.command("add")
@click.argument("name")
@click.argument("command", nargs=-1)
@click.option("--url", help="The endpoint of a streamable HTTP server.")
@click.option(
    "--env", multiple=True, metavar="NAME[=VALUE]", help="Pass on a secret variable, or set a plain one."
)
@click.option("--bearer", metavar="VARIABLE", help="Send this variable as the bearer token.")
@click.option(
    "--header", "headers", multiple=True, metavar="'NAME: VALUE'", help="Write a secret as ${VARIABLE}."
)
@click.option(
    "--accept-defaults", is_flag=True, help="Answer the server's questions with their default values."
)
@_account_option
@_yes_option
@Terminal.wrap_workspace_command
async def add_command(
    workspace: Workspace,
    terminal: Terminal,
    name: str,
    command: tuple[str, ...],
    url: str | None,
    env: tuple[str, ...],
    bearer: str | None,
    headers: tuple[str, ...],
    accept_defaults: bool,
    account: str | None,
    yes: bool,
) -> None:
    """Add a server, and accept a capability for each of its tools.

    \b
    offlocal upstream add neon --env NEON_API_KEY -- COMMAND...
    offlocal upstream add sentry --url https://mcp.example.com/mcp
    """
    launch = build_launch(command, url, env, bearer=bearer, headers=headers, accept_defaults=accept_defaults)
    _require_terminal_or_yes(terminal, yes=yes)
    service, name = UpstreamService(workspace), name.strip().lower()
    upstream, message = await _review_upstream(service, terminal, name, launch, account, yes=yes)
    service.add_upstream(name, upstream)
    terminal.print_success(message, upstream=name, tools=len(upstream.tools))


@upstream_command.command("list")
@click.argument("name", required=False)
@Terminal.wrap_workspace_command
async def list_command(workspace: Workspace, terminal: Terminal, name: str | None) -> None:
    """List the upstreams, or the tools of one."""
    service = UpstreamService(workspace)
    if name is None:
        upstreams = [
            {
                "name": key,
                "tools": len(upstream.tools),
                "not_accepted": len(upstream.list_pending_names()),
                "server": upstream.launch.describe(),
            }
            for key, upstream in service.list_upstreams().items()
        ]
        empty = "There is no upstream. Add one with `offlocal upstream add`."
        terminal.print_list("upstreams", upstreams, ["name", "tools", "not_accepted", "server"], empty)
        return
    tools = [
        {
            "action": build_action_name(name, key),
            "capability": tool.capability,
            "sql": ", ".join(tool.sql_paths),
            "state": tool.state,
        }
        for key, tool in service.get_upstream(name).tools.items()
    ]
    empty = f"No tool is known yet. Run `offlocal upstream accept {name}`."
    terminal.print_list("tools", tools, ["action", "capability", "sql", "state"], empty)


@upstream_command.command("accept")
@click.argument("name")
@_account_option
@_yes_option
@Terminal.wrap_workspace_command
async def accept_command(
    workspace: Workspace, terminal: Terminal, name: str, account: str | None, yes: bool
) -> None:
    """List a server's tools again, and accept those that are new or changed."""
    _require_terminal_or_yes(terminal, yes=yes)
    service = UpstreamService(workspace)
    if proposals := (await service.refresh_tools(name, account)).propose_tools(name):
        terminal.print_to_stderr("\n".join(format_proposals(proposals)))
        terminal.require_confirmation("Accept these tools?", yes=yes)
        service.accept_tools(name, proposals)
    message = (
        f"Tools accepted: {len(proposals)}." if proposals else f"Every tool of {name} is accepted already."
    )
    terminal.print_success(message, accepted=list(proposals))


@upstream_command.command("tool")
@click.argument("name")
@click.argument("tool_name", metavar="TOOL")
@click.option(
    "--capability",
    type=click.Choice(get_args(Capability), case_sensitive=False),
    help="What every call needs.",
)
@click.option("--sql", multiple=True, metavar="ARGUMENT", help="Classify this argument, such as params.sql.")
@click.option("--no-sql", is_flag=True, help="Classify no argument.")
@click.option("--dialect", type=click.Choice(["postgres", "mysql", "sqlite"]), help="The SQL's dialect.")
@_yes_option
@Terminal.wrap_workspace_command
async def tool_command(
    workspace: Workspace,
    terminal: Terminal,
    name: str,
    tool_name: str,
    capability: Capability | None,
    sql: tuple[str, ...],
    no_sql: bool,
    dialect: Dialect | None,
    yes: bool,
) -> None:
    """Correct one tool's capability or SQL arguments, and accept its current definition."""
    _require_terminal_or_yes(terminal, yes=yes)
    service = UpstreamService(workspace)
    tool = service.correct_tool(
        name, tool_name, capability=capability, sql_paths=sql if sql or no_sql else None, dialect=dialect
    )
    tools = {tool.latest.name: tool}
    terminal.print_to_stderr("\n".join(format_proposals(tools)))
    terminal.require_confirmation("Accept this?", yes=yes)
    service.accept_tools(name, tools)
    terminal.print_success("Accepted.", capability=tool.capability, sql=tool.sql_paths)


@upstream_command.command("remove")
@click.argument("name")
@_yes_option
@Terminal.wrap_workspace_command
async def remove_command(workspace: Workspace, terminal: Terminal, name: str, yes: bool) -> None:
    """Remove a server and its mappings."""
    _require_terminal_or_yes(terminal, yes=yes)
    service = UpstreamService(workspace)
    service.get_upstream(name)
    terminal.require_confirmation(f"Remove {name} and its mappings?", yes=yes)
    service.remove_upstream(name)
    terminal.print_success(f"Removed {name}.", removed=name)


@upstream_command.command("import")
@click.argument("client", required=False)
@click.argument("server_names", metavar="[SERVER]...", nargs=-1)
@_yes_option
@Terminal.wrap_workspace_command
async def import_command(
    workspace: Workspace, terminal: Terminal, client: str | None, server_names: tuple[str, ...], yes: bool
) -> None:
    """Move servers out of a client's config and behind the guard.

    Without SERVER, this moves the servers that are configured for this checkout alone.
    """
    _require_terminal_or_yes(terminal, yes=yes)
    definitions = workspace.provider_definitions
    clients = [client] if client else definitions.list_client_names()
    servers = [*definitions.list_client_servers(name) for name in clients]
    known_names = [server.name for server in servers]
    for name in server_names:
        if name not in known_names:
            raise OfflocalError(f"{client} has no server {quoted(name)}.", suggest(name, known_names))
    imported, problems, lines = [], [], []
    for server in servers:
        if server.name in server_names or not (server_names or server.is_user_wide):
            try:
                lines.append(await _import_server(workspace, terminal, server, yes=yes))
                imported.append(server.name)
            except OfflocalError as error:
                problems.append(f"{server.name} stays in {server.path}. {error}")
        elif not server_names:
            lines.append(
                f"{server.name} stays in {server.path}, which other checkouts use. Name it to move it."
            )
    if problems:
        raise OfflocalError("\n".join([*lines, *problems]))
    terminal.print_success("\n".join(lines) or "There is no other server to import.", imported=imported)


async def _import_server(workspace: Workspace, terminal: Terminal, server: ClientServer, *, yes: bool) -> str:
    service, name = UpstreamService(workspace), build_upstream_name(server.name)
    if workspace.provider_definitions.is_reserved_name(name):
        name = f"{name}_mcp"
    host = service.factory.host
    converter = EntryConverter(name, host.checkout)
    launch = converter.convert(server.entry)
    terminal.require_confirmation(
        f"Move {server.name} out of {server.path}, as: {launch.describe()}?", yes=yes
    )
    for variable, value in converter.secrets.items():
        if host.find_credential(variable, None) not in (None, value):
            raise OfflocalError(
                f"{variable} is set to another value already.", "Use `offlocal upstream add`."
            )
        host.write_keyring(variable, value)
    existing = service.list_upstreams().get(name)
    if existing and existing.launch == launch:
        message = f"{name} is behind the guard already."
    else:
        upstream, message = await _review_upstream(service, terminal, name, launch, None, yes=yes)
        service.add_upstream(name, upstream)
    server.remove()
    return f"Removed {server.name} from {server.path}. {message}"


async def _review_upstream(
    service: UpstreamService, terminal: Terminal, name: str, launch: Launch, account: str | None, *, yes: bool
) -> tuple[Upstream, str]:
    """Return the upstream as the person accepted it, and the message to print once it is stored."""
    upstream, missing_credential = await service.prepare_upstream(name, launch, account)
    if missing_credential:
        next_step = f"Then run `offlocal upstream accept {name}`."
        return upstream, f"Added {name}, with no tools yet. {missing_credential} {next_step}"
    proposals = upstream.propose_tools(name)
    terminal.print_to_stderr("\n".join([f"The tools of {name}:", *format_proposals(proposals)]))
    terminal.require_confirmation(
        "Accept these capabilities? `offlocal upstream tool` corrects one.", yes=yes
    )
    message = f"Added {name} with {len(proposals)} tools. Next: `offlocal map {name} ENVIRONMENT`."
    return upstream.accept_tools(proposals), message


def _require_terminal_or_yes(terminal: Terminal, *, yes: bool) -> None:
    """Checked before any server is started."""
    if not (yes or terminal.is_interactive()):
        raise OfflocalError("There is no terminal for the confirmation.", "Pass --yes.")
