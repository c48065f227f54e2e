"""`offlocal timeline`."""

import re
from collections.abc import Iterable
from typing import Any

import click

from offlocal.cli import output
from offlocal.cli.common import call_as_agent, project_option, raise_result_limit, with_context
from offlocal.context import RequestContext
from offlocal.redaction import reveal_controls

_COLUMNS = ("time (UTC)", "source", "kind", "what", "who")
_EMPTY_MESSAGE = "Nothing happened in this period."


@click.command("timeline")
@click.argument("environment", metavar="ENV")
@project_option
@click.option(
    "--since", metavar="2h", help="The start, as a duration or a time. Default: 24h before the end."
)
@click.option("--until", metavar="TIME", help="The end, as a duration or a time. Default: now.")
@click.option("--markdown", is_flag=True, help="Print Markdown for a post-mortem.")
@with_context
def timeline_command(context: RequestContext, markdown: bool, **arguments: Any) -> None:
    """List deployments, commits, changes, approvals and errors in order."""
    raise_result_limit(context)
    output.print_reply(
        call_as_agent(context, "get_timeline", **arguments), _print_markdown if markdown else _print_table
    )


def _print_table(reply: dict[str, Any]) -> None:
    # Only the last column wraps in place, so the summary goes there.
    columns, *rows = ([*row[:3], row[4], row[3]] for row in (_COLUMNS, *_list_rows(reply)))
    output.print_table(columns, rows, empty=_EMPTY_MESSAGE)
    for title, lines in _list_sections(reply).items():
        output.print_section(title, lines)


def _print_markdown(reply: dict[str, Any]) -> None:
    output.print_line(format_markdown(reply))


def format_markdown(reply: dict[str, Any]) -> str:
    since, until = (output.format_timestamp(reply[name]) for name in ("since", "until"))
    lines = [f"# Timeline of {_format_code(f'{reply["project"]}/{reply["environment"]}')}", ""]
    lines += [f"From {since} to {until} UTC.", ""]
    if rows := _list_rows(reply):
        lines += [_format_row(_COLUMNS), _format_row(["---"] * len(_COLUMNS))]
        lines += [
            _format_row([time, *(_format_code(cell).replace("|", "\\|") for cell in cells)])
            for time, *cells in rows
        ]
    else:
        lines.append(_EMPTY_MESSAGE)
    for title, items in _list_sections(reply).items():
        if items:
            lines += ["", f"## {title}", "", *(f"- {_format_code(item)}" for item in items)]
    return reveal_controls("\n".join(lines))


def _list_rows(reply: dict[str, Any]) -> list[list[str]]:
    return [
        [
            output.format_timestamp(event["time"]),
            *(event.get(name, "") for name in ("source", "kind", "summary", "actor")),
        ]
        for event in reply["events"]
    ]


def _list_sections(reply: dict[str, Any]) -> dict[str, list[str]]:
    totals = [
        f"{rate['source']}: {sum(filter(None, rate['failed']))} of {total} {rate['counted']} failed"
        for rate in reply.get("error_rate", ())
        if (total := sum(filter(None, rate["requests"])))
    ]
    return {
        "Error rates": totals,
        "Could not be read": reply.get("unread", []),
        "Limitations": reply.get("limitations", []),
    }


def _format_row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _format_code(text: str) -> str:
    """A code span, in which no renderer interprets markup, links, mentions or HTML."""
    # In a table, renderers disagree on whether a backslash before a pipe escapes it.
    text = re.sub(r"\\(?=\|)", r"\\ ", " ".join(text.split()))
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    padding = " " if "`" in text else ""
    return text and f"{fence}{padding}{text}{padding}{fence}"
