"""Print what a person approves, with SQL highlighted."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import click
lazy from rich.console import Console
lazy from rich.syntax import Syntax

from offlocal.approvals.previews import render_preview, render_request
from offlocal.models.approval import ApprovalRequest
from offlocal.redaction import reveal_controls


def print_request(request: ApprovalRequest, *, err: bool = False) -> None:
    names = {name: reveal_controls(getattr(request, name)) for name in ("agent", "requester", "reason")}
    fields: dict[str, Any] = {"preview": _format_value(request.preview), **names}
    click.echo(render_request(replace(request, **fields)) + "\n", err=err)


def print_preview(preview: Mapping[str, Any]) -> None:
    click.echo(render_preview(_format_value(preview)))


def _format_value(value: Any, name: str = "") -> Any:
    """Escape control characters first, so that the only escape sequences are those of the highlighting."""
    if isinstance(value, Mapping):
        return {reveal_controls(key): _format_value(child, key) for key, child in value.items()}
    if isinstance(value, list | tuple):
        return [_format_value(item) for item in value]
    if not isinstance(value, str):
        return value
    return _highlight_sql(reveal_controls(value)) if name == "sql" else reveal_controls(value)


def _highlight_sql(sql: str) -> str:
    text, console = Syntax("", "postgresql", theme="ansi_dark", tab_size=0).highlight(sql), Console()
    text.rstrip()
    return "\n".join(
        "".join(
            segment.style.render(segment.text) if segment.style else segment.text
            for segment in line.render(console)
        )
        for line in text.split()
    )
