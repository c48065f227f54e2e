"""`offlocal audit`."""

import sys
from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from typing import Any

import click

from offlocal.approvals.previews import render_value
from offlocal.audit.queries import build_audit_filter, get_audit_entry, list_audit_entries
from offlocal.cli import output
from offlocal.cli.audit_chain import archive_log, verify_log
from offlocal.cli.common import DefaultListGroup, env_option, parse_time_option, project_option, with_context
from offlocal.context import RequestContext
from offlocal.errors import OfflocalError
from offlocal.models.audit import AuditFilter
from offlocal.models.records import join_names
lazy from offlocal.audit.export import export_entries

_MAX_SUMMARY_LENGTH = 100
# The stored result of these entries is about the call, so it does not show what the person decided.
_DECISION_RESULTS = {"approve": "approved", "deny": "denied", "revoke": "revoked"}


@click.group("audit", cls=DefaultListGroup)
def audit_command() -> None:
    """Read, verify, export and archive the audit log.

    Without a command, it runs `list` and takes its options, such as --since.
    """


audit_command.add_command(archive_log)
audit_command.add_command(verify_log)


def _with_filter(command: Callable[..., None]) -> Callable[..., None]:
    """Add the filter options, and pass the context and their `AuditFilter` as the first arguments."""

    @project_option
    @env_option()
    @click.option("--provider", metavar="NAME", help="Only this provider's entries.")
    @click.option("--search", metavar="TEXT", help="Only entries that contain this text.")
    @click.option(
        "--since",
        metavar="TIME",
        callback=parse_time_option,
        help="A duration such as 2h, or an ISO time (UTC by default).",
    )
    @click.option("--until", metavar="TIME", callback=parse_time_option, help="The same formats as --since.")
    @click.option("--changes", "changes_only", is_flag=True, help="Only entries that changed something.")
    @with_context
    @wraps(command)
    def wrapper(
        context: RequestContext,
        project: str | None,
        environment: str | None,
        provider: str | None,
        search: str | None,
        since: str | None,
        until: str | None,
        changes_only: bool,
        **options: Any,
    ) -> None:
        if since and until and since > until:
            raise OfflocalError(f"--since ({since}) is later than --until ({until}).", "Swap them.")
        audit_filter = replace(
            build_audit_filter(context, project, environment, provider),
            text=search,
            since=since,
            until=until,
            changes_only=changes_only,
        )
        command(context, audit_filter, **options)

    return wrapper


@audit_command.command("list")
@_with_filter
@click.option(
    "--limit", "-n", default=20, show_default=True, metavar="COUNT", type=click.IntRange(1, 100_000)
)
def list_entries(context: RequestContext, audit_filter: AuditFilter, limit: int) -> None:
    """List recent entries, newest first."""
    entries = [entry.to_dict() for entry in list_audit_entries(context, audit_filter, limit)]
    output.print_reply({"status": "ok", "entries": entries}, print_entries)


@audit_command.command("export")
@_with_filter
def export_log(context: RequestContext, audit_filter: AuditFilter) -> None:
    """Write the entries to stdout as CSV, or as JSON with --json. Newest first.

    Without --project and --env, it has the entries of every project.
    """
    parameters = click.get_current_context().params
    if not parameters["project"] and not parameters["environment"]:
        audit_filter = replace(audit_filter, projects=None)
    export_format = "json" if output.is_json_mode() else "csv"
    with output.show_progress_bar("Exporting") as report_progress:
        for chunk in export_entries(context, audit_filter, export_format, report_progress):
            sys.stdout.buffer.write(chunk)
        sys.stdout.buffer.flush()


@audit_command.command("show")
@click.argument("entry_id", metavar="ID", type=int)
@with_context
def show_entry(context: RequestContext, entry_id: int) -> None:
    """Show one entry in full, such as a migration with all of its SQL."""
    output.print_reply({"status": "ok", "entry": get_audit_entry(context, entry_id).to_dict()}, _print_entry)


def print_entries(reply: dict[str, Any]) -> None:
    rows = [
        (
            entry["id"],
            output.format_timestamp(entry["timestamp"]),
            join_names(entry.get("projectSlug"), entry.get("environment")),
            _format_result(entry),
            entry["agent"],
            _format_summary(entry),
        )
        for entry in reply["entries"]
    ]
    output.print_table(
        ["id", "time (UTC)", "environment", "result", "agent", "action"], rows, empty="No entries."
    )


def _print_entry(reply: dict[str, Any]) -> None:
    fields = reply["entry"] | {"result": _format_result(reply["entry"])}
    details = fields.pop("details", {})
    for name, value in fields.items():
        output.print_line(f"{name}: {render_value(value)}")
    for title, section in details.items():
        values = section if isinstance(section, dict) else {title: section}
        output.print_section(
            title.capitalize(), [f"{name}: {render_value(value)}" for name, value in values.items()]
        )


def _format_result(entry: dict[str, Any]) -> str:
    if "approvalId" in entry and entry["tool"] in _DECISION_RESULTS:
        return _DECISION_RESULTS[entry["tool"]]
    if entry["result"] == "not_executed" and entry.get("policyDecision") == "block":
        return "blocked"
    return str(entry["result"])


def _format_summary(entry: dict[str, Any]) -> str:
    summary = _shorten_text(entry["actionSummary"])
    if "provider" in entry:
        summary = f"[{entry['provider']}] {summary}"
    note = _describe_outcome(entry)
    return f"{summary} ({_shorten_text(note)})" if note else summary


def _describe_outcome(entry: dict[str, Any]) -> str:
    if "approvedBy" in entry:
        return f"{'by' if entry['tool'] == 'approve' else 'approved by'} {entry['approvedBy']}"
    error: str = entry.get("errorMessage", "")
    if entry.get("policyDecision") == "approval_required":
        if entry["result"] == "not_executed" and "approvalId" in entry:
            return f"needs approval: {entry['approvalId']}"
        return error or "needs approval"
    # A refusal can start by restating the call.
    first_sentence, _, remainder = error.partition(". ")
    return remainder if remainder and entry["actionSummary"].endswith(first_sentence) else error


def _shorten_text(text: str) -> str:
    """`audit show` prints the whole text."""
    return text if len(text) <= _MAX_SUMMARY_LENGTH else f"{text[: _MAX_SUMMARY_LENGTH - 1]}…"
