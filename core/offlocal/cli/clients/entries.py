"""Build offlocal's server entry in each client's format."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

lazy import tomlkit

from offlocal.cli.clients.definitions import CLIENTS, SERVER_NAME, Client
from offlocal.cli.clients.variables import NETWORK_VARIABLES
from offlocal.errors import OfflocalError

TOKEN_VARIABLE = "HTTP_AUTH_TOKEN"
"""The variable from which a client reads the bearer token of an HTTP server."""

type Entry = dict[str, Any]


def render_snippet(
    client: Client | str,
    command: Sequence[str],
    env: Mapping[str, str] | None = None,
    url: str | None = None,
    *,
    forwarded_variables: Sequence[str] = (),
) -> str:
    """Return a config file that contains only offlocal. With `url`, `command` and `env` are ignored."""
    client = CLIENTS[client] if isinstance(client, str) else client
    if url:
        return render_entry(client, build_http_entry(client, url))
    return render_entry(client, build_stdio_entry(client, command, env, forwarded_variables))


def render_entry(client: Client, entry: Entry) -> str:
    config = {client.section: {SERVER_NAME: entry}}
    if client.name == "codex":
        return tomlkit.dumps(config)
    return json.dumps(config, indent=2, ensure_ascii=False) + "\n"


def build_stdio_entry(
    client: Client, command: Sequence[str], env: Mapping[str, str] | None, forwarded_variables: Sequence[str]
) -> Entry:
    """Codex and Gemini CLI forward only the variables that the entry names in `forwarded_variables`."""
    env = dict(env or {})
    if client.name == "opencode":
        return {"type": "local", "command": list(command), **({"environment": env} if env else {})}
    entry: Entry = {"command": command[0], "args": list(command[1:])}
    if client.name == "vscode":
        entry = {"type": "stdio", **entry}
    if client.name == "codex":
        # Without `required`, Codex starts the first turn before the server has connected.
        entry["required"] = True
        entry["env_vars"] = list(dict.fromkeys([*forwarded_variables, *NETWORK_VARIABLES]))
    if client.name == "gemini":
        env = {name: _format_reference(client, name) for name in forwarded_variables} | env
    return {**entry, "env": env} if env else entry


def build_http_entry(client: Client, url: str) -> Entry:
    if not client.supports_http:
        raise OfflocalError(f"{client.title}'s config takes no URL.", "Omit --url to use the stdio server.")
    if client.name == "codex":
        return {"url": url, "bearer_token_env_var": TOKEN_VARIABLE, "required": True}
    transport = {"cursor": None, "opencode": "remote"}.get(client.name, "http")
    return {
        **({"type": transport} if transport else {}),
        "url": url,
        "headers": {"Authorization": f"Bearer {_format_reference(client, TOKEN_VARIABLE)}"},
    }


def get_entry_command(entry: Entry) -> list[str]:
    """Return the command line of a stdio entry in any client's format. It is empty for an HTTP entry."""
    words: list[object] = []
    for value in (entry.get("command"), entry.get("args")):
        words += value if isinstance(value, list) else [value]
    return [word for word in words if isinstance(word, str)]


def _format_reference(client: Client, variable: str) -> str:
    assert client.variable_template
    return client.variable_template.replace("VARIABLE", variable)
