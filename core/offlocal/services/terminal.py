"""Add a command to the `offlocal` command line, and talk to the person who runs it."""

from collections.abc import Callable, Coroutine, Sequence
from contextlib import suppress
from functools import wraps
from typing import Any

from offlocal.auth.client_detection import reject_coding_client
from offlocal.cli import output
from offlocal.cli.common import is_interactive, require_confirmation, run_async, with_context
from offlocal.context import RequestContext
lazy from offlocal.services.installation import Installation
lazy from offlocal.services.workspace import Workspace


class Terminal:
    @classmethod
    def wrap_command(cls, command: Callable[..., Coroutine[Any, Any, None]]) -> Callable[..., None]:
        """Add the common options, and run `command(installation, terminal, **options)` until Ctrl-C."""

        @with_context
        @wraps(command)
        def run_command(context: RequestContext, **options: Any) -> None:
            with suppress(KeyboardInterrupt):
                run_async(context, command(Installation(context.app), cls(), **options))

        return run_command

    @classmethod
    def wrap_workspace_command(cls, command: Callable[..., Coroutine[Any, Any, None]]) -> Callable[..., None]:
        """Like `wrap_command`, but the first argument is the person's `Workspace`."""

        @with_context
        @wraps(command)
        def run_command(context: RequestContext, **options: Any) -> None:
            run_async(context, command(Workspace(context), cls(), **options))

        return run_command

    def require_confirmation(self, question: str, *, yes: bool) -> None:
        require_confirmation(question, yes=yes)

    def print_list(self, key: str, rows: Sequence[Any], columns: Sequence[str], empty: str) -> None:
        output.print_list({"status": "ok", key: rows}, key, columns, empty)

    def is_interactive(self) -> bool:
        return is_interactive()

    def reject_coding_client(self, operation: str) -> None:
        reject_coding_client(operation)

    def print_success(self, message: str, **json_fields: Any) -> None:
        output.print_success(message, **json_fields)

    def print_to_stderr(self, text: str) -> None:
        output.print_line(text, err=True)
