"""`offlocal policy export` and `offlocal policy test`."""

import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import click

from offlocal.cli import output
from offlocal.cli.common import with_context
from offlocal.cli.main import HOME_KEY, home_option
from offlocal.context import RequestContext
from offlocal.errors import OfflocalError
from offlocal.projects.config.sources import list_file_versions
from offlocal.projects.rules import format_rule
from offlocal.responses.views import present, serialize_rule
from offlocal.settings import Settings
from offlocal.tools import create_application
from offlocal.utils.home import CONFIG_FILE
lazy from offlocal.projects.config.export import export_rules
lazy from offlocal.projects.config.offline import load_offline_context
lazy from offlocal.projects.config.policy_tests import CaseResult, run_policy_tests

_FAILED_EXIT_CODE, _INVALID_INPUT_EXIT_CODE = 1, 2


@click.command("export")
@click.option("--dry-run", is_flag=True, help="List the rules, and change nothing.")
@with_context
def export_command(context: RequestContext, dry_run: bool) -> None:
    """Write the rules that config.yaml lacks into it. Comments and layout are kept."""
    rules, warnings = export_rules(context, dry_run=dry_run)
    path, count = context.app.settings.home / CONFIG_FILE, f"{len(rules)} rule{'s' * (len(rules) > 1)}"

    def render(_: object) -> None:
        for rule in rules:
            output.print_line(f"+ {format_rule(rule)}", fg="green")
        if not rules:
            output.print_line(f"There is no rule that {path} lacks.")
        elif dry_run:
            output.print_line(f"Would add {count} to {path}. Nothing was changed.")
        else:
            output.print_line(f"Added {count} to {path}. Commit it to share them.")

    fields = {"rules": list(map(serialize_rule, rules)), **present(warning=" ".join(warnings))}
    output.print_reply({"status": "ok", **fields}, render)


@click.command("test")
@click.argument("paths", metavar="FILE...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option(
    "--config", "config_path", type=click.Path(path_type=Path), help="Default: this checkout's config.yaml."
)
@home_option
@output.json_option
@click.pass_context
def test_command(
    click_context: click.Context, paths: list[Path], config_path: Path | None, home: str | None, as_json: bool
) -> None:
    """Check the expected decisions in each FILE against config.yaml alone.

    It uses no store, credential or network. The exit code is 0 if all tests pass, 1 if a decision differs,
    and 2 if a file is invalid.
    """
    click_context.meta[output.JSON_MODE_KEY] = as_json
    redact: Callable[[str], str] = str
    try:
        app = create_application(Settings.load(home or click_context.meta.get(HOME_KEY)))
        redact = app.credentials.redactor.text
        context = load_offline_context(app, config_path or _find_config_path(app.settings))
        results = [*run_policy_tests(context, path) for path in paths]
    except OfflocalError as error:
        with suppress(SystemExit):
            output.exit_with_error(error, redact)
        sys.exit(_INVALID_INPUT_EXIT_CODE)
    failed_count = sum(not result.has_passed for result in results)
    if as_json:
        tests = list(map(_serialize_result, results))
        output.print_json(
            {"status": "error" if failed_count else "ok", "failed": failed_count, "tests": tests}
        )
    else:
        for result in results:
            _print_result(result)
        output.print_line(f"{len(results) - failed_count} passed, {failed_count} failed.")
    sys.exit(_FAILED_EXIT_CODE if failed_count else 0)


def _find_config_path(settings: Settings) -> Path:
    """In a worktree, that worktree's own copy."""
    paths = [version.path for version in list_file_versions(settings) if version.signature]
    if not paths:
        raise OfflocalError(f"There is no {settings.home / CONFIG_FILE}.", "Pass --config.")
    return paths[-1]


def _serialize_result(result: CaseResult) -> dict[str, object]:
    decision = result.decision
    return {
        "location": result.location,
        "name": result.name,
        "passed": result.has_passed,
        "expected": result.expected,
        "effect": decision.effect,
        "decided_by": decision.source,
        "reason": decision.reason,
    }


def _print_result(result: CaseResult) -> None:
    if result.has_passed:
        output.print_line(f"ok    {result.name}")
        return
    output.print_line(f"FAIL  {result.name} ({result.location})", fg="red")
    output.print_line(
        f"      Expected {result.expected}, got {result.decision.effect}. {result.decision.reason}"
    )
