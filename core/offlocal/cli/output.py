"""Print tables for people and JSON for scripts. External text is never interpreted as markup or escapes."""

import json
import shutil
import sys
import textwrap
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from datetime import timedelta
from typing import Any, NoReturn

import click
lazy from rich.console import Console
lazy from rich.progress import Progress
lazy from rich.text import Text

from offlocal.errors import OfflocalError
from offlocal.redaction import reveal_controls
from offlocal.responses import encode_json
lazy from offlocal.cli.tables import render_table, wrap_line

JSON_MODE_KEY = "offlocal.json"
EXIT_CODES = {"ok": 0, "error": 1, "approval_required": 3, "blocked": 4, "unknown": 5}
STATUS_COLORS = {
    **dict.fromkeys(["ok", "allow", "success", "healthy", "approved", "allowance"], "green"),
    **dict.fromkeys(
        ["approval_required", "not_executed", "unknown", "warn", "pending", "inconclusive"], "yellow"
    ),
    **dict.fromkeys(["block", "blocked", "error", "denied", "revoked", "problems_found"], "red"),
}

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON for scripts.")


def is_json_mode() -> bool:
    click_context = click.get_current_context(silent=True)
    return bool(click_context and click_context.meta.get(JSON_MODE_KEY))


def print_line(text: str = "", *, err: bool = False, **style: Any) -> None:
    click.secho(reveal_controls(text), err=err, **style)


def print_paragraph(text: str, *, err: bool = False, **style: Any) -> None:
    """Like `print_line`, but wraps between words on a terminal."""
    print_line(_wrap_text(text, err=err), err=err, **style)


def _wrap_text(text: str, *, err: bool = False, indent: str = "") -> str:
    if (width := _get_terminal_width(err=err)) is None:
        return textwrap.indent(text, indent)
    return "\n".join("\n".join(wrap_line(line, width, indent)) for line in reveal_controls(text).split("\n"))


def _get_terminal_width(*, err: bool = False) -> int | None:
    """None for a pipe, where a wrapped line would break grep."""
    return shutil.get_terminal_size().columns if (sys.stderr if err else sys.stdout).isatty() else None


def colorize(status: str, text: str | None = None) -> str:
    return click.style(reveal_controls(status if text is None else text), fg=STATUS_COLORS.get(status))


def format_value(value: object) -> str:
    if isinstance(value, Mapping):
        nested = {
            name: f"({format_value(child)})" for name, child in value.items() if isinstance(child, Mapping)
        }
        fields = {name: child for name, child in value.items() if child is not None} | nested
        return ", ".join(f"{name}={format_value(child)}" for name, child in fields.items())
    if isinstance(value, list | tuple):
        return ", ".join(map(format_value, value))
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "" if value is None else str(value)


def format_duration(duration: timedelta) -> str:
    hours, minutes = divmod(max(round(duration.total_seconds() / 60), 1), 60)
    return " ".join(f"{number}{unit}" for number, unit in ((hours, "h"), (minutes, "m")) if number)


def format_timestamp(timestamp: str | None) -> str:
    return (timestamp or "")[:19].replace("T", " ")


def print_table(columns: Sequence[str], rows: Iterable[Sequence[object]], *, empty: str = "") -> None:
    headers = [reveal_controls(column.replace("_", " ")) for column in columns]
    if cells := [[" ".join(reveal_controls(format_value(cell)).split()) for cell in row] for row in rows]:
        click.echo("\n".join(render_table(headers, cells, STATUS_COLORS, _get_terminal_width())))
    elif empty:
        print_line(empty)


def print_heading(text: str) -> None:
    print_paragraph(f"\n{text}", bold=True)


def print_section(title: str, lines: Sequence[str]) -> None:
    if lines:
        print_heading(title)
        print_indented(lines)


def print_indented(lines: Sequence[str]) -> None:
    if lines:
        print_line(_wrap_text("\n".join(lines), indent="  "))


def print_fields(values: Mapping[str, Any]) -> None:
    """Print one line for each field, and a table for a list of objects."""
    for name, value in values.items():
        if isinstance(value, list) and value and all(isinstance(item, Mapping) for item in value):
            columns = list(dict.fromkeys(column for item in value for column in item))
            print_table(columns, ([item.get(column) for column in columns] for item in value))
        elif value not in (None, "", []):
            print_line(f"{name.replace('_', ' ')}: {format_value(value)}")


def print_json(value: object, *, indent: int | None = None) -> None:
    # Escaped unless the stream is UTF-8, so that the text survives any locale.
    is_utf8 = (sys.stdout.encoding or "").lower() == "utf-8"
    click.echo(json.dumps(json.loads(encode_json(value)), indent=indent, ensure_ascii=not is_utf8))


def print_success(message: str, **fields: Any) -> None:
    print_reply({"status": "ok", **fields}, lambda _: print_line(message))


def print_reply(reply: dict[str, Any], render: Callable[[dict[str, Any]], None]) -> None:
    """Print a reply, and exit with a code other than 0 unless it is `ok`."""
    if is_json_mode():
        print_json(reply)
    elif reply["status"] == "ok":
        render(reply)
        for notice in filter(None, map(reply.get, ("truncated", "warning"))):
            print_paragraph(notice, err=True, fg="yellow")
    else:
        print_failure(reply, err=True)
    if reply["status"] != "ok":
        sys.exit(EXIT_CODES[reply["status"]])


def print_list(reply: dict[str, Any], key: str, columns: Sequence[str], empty: str) -> None:
    """Print the list under `key` as a table of these fields."""
    print_reply(
        reply,
        lambda _: print_table(
            columns, ([item.get(name) for name in columns] for item in reply[key]), empty=empty
        ),
    )


def print_failure(reply: dict[str, Any], *, err: bool = False) -> None:
    status = reply["status"]
    label = status.replace("_", " ").capitalize()
    text = reveal_controls(_wrap_text(f"{label}: {reply.get('error') or reply.get('reason') or ''}", err=err))
    click.echo(colorize(status, label) + text.removeprefix(label), err=err)
    if next_step := reply.get("suggested_next_step"):
        print_paragraph(next_step, err=err)


def exit_with_error(error: OfflocalError, redact: Callable[[str], str] = str) -> NoReturn:
    next_step = {"suggested_next_step": redact(error.next_step)} if error.next_step else {}
    reply = {"status": "error", "error": redact(error.message), **next_step}
    if is_json_mode():
        print_json(reply)
    else:
        print_failure(reply, err=True)
    sys.exit(EXIT_CODES["error"])


@contextmanager
def show_progress() -> Iterator[Callable[[float, float | None, str], Awaitable[None]]]:
    """Show a spinner on a terminal, and lines of progress on stderr elsewhere."""
    spinner = Console(stderr=True).status("") if sys.stderr.isatty() else None

    async def report_progress(elapsed_seconds: float, _: float | None, message: str) -> None:
        if spinner:
            spinner.update(Text(f"{message} ({elapsed_seconds:.0f} s)"))
        else:
            print_line(f"{message} ({elapsed_seconds:.0f} s)", err=True)

    with spinner or nullcontext():
        yield report_progress


@contextmanager
def show_progress_bar(description: str) -> Iterator[Callable[[int, int], None]]:
    """Draw the bar on stderr, if that is a terminal."""
    if not sys.stderr.isatty():
        yield lambda *_: None
        return
    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as progress:
        task_id = progress.add_task(description, total=None)
        yield lambda completed, total: progress.update(task_id, completed=completed, total=total)
