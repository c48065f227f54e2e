"""Configure coding clients: the server entry, the deny rules and the shell hook."""

from offlocal.cli.clients.definitions import CLIENTS, Client
from offlocal.cli.clients.entries import TOKEN_VARIABLE, render_snippet
from offlocal.cli.clients.variables import list_forwarded_variables

__all__ = ["CLIENTS", "TOKEN_VARIABLE", "Client", "list_forwarded_variables", "render_snippet"]
