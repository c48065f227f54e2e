"""`offlocal doctor`."""

import sys
from dataclasses import asdict

import click

from offlocal.cli import output
from offlocal.cli.common import run_async, with_context
from offlocal.cli.doctor import run_checks
from offlocal.context import RequestContext


@click.command("doctor")
@with_context
def doctor_command(context: RequestContext) -> None:
    """Check the installation, and say how to fix each problem.

    It covers plugins, the store, config.yaml, rules, credentials, mappings, the server and client configs.
    """
    with output.show_progress():
        checks = run_async(context, run_checks(context))
    error_count, warning_count = (
        sum(check.status == status for check in checks) for status in ("error", "warn")
    )
    if output.is_json_mode():
        output.print_json({"status": "error" if error_count else "ok", "checks": list(map(asdict, checks))})
    else:
        rows = [
            (check.status, check.subject, f"{check.detail} Fix: {check.fix}" if check.fix else check.detail)
            for check in checks
        ]
        output.print_table(["status", "check", "detail"], rows)
        output.print_line(
            f"\nErrors: {error_count}. Warnings: {warning_count}."
            if error_count or warning_count
            else "\nNo problems found."
        )
    sys.exit(output.EXIT_CODES["error" if error_count else "ok"])
