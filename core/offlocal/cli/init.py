"""`offlocal init`."""

from contextlib import suppress
from dataclasses import asdict
from typing import Any

import click

from offlocal.cli import common, output
from offlocal.cli.common import require_confirmation, run_async, with_context, yes_option
from offlocal.context import RequestContext
from offlocal.errors import OfflocalError
from offlocal.projects.config.diff import PROVIDER_CAUTION, Verb
from offlocal.projects.config.isolation import find_isolated_environments
from offlocal.projects.config.legacy.files import LegacyFiles
from offlocal.projects.config.parser import Config, read_config_text
from offlocal.projects.config.proposal import render_config, render_mapping_line
from offlocal.projects.config.schema import SCHEMA_COMMENT, SCHEMA_FILE, render_schema
from offlocal.projects.config.sync import SyncReport, preview_sync, sync_store
from offlocal.projects.provider_definitions import save_definition
from offlocal.projects.rules import add_rule
from offlocal.utils.files import write_atomically
from offlocal.utils.home import CONFIG_FILE, create_home
lazy from offlocal.environments.discovery import propose_project

_VERB_STYLES = {Verb.ADD: ("+", "green"), Verb.CHANGE: ("~", "yellow"), Verb.REMOVE: ("-", "red")}


@click.command("init")
@click.option("--dry-run", is_flag=True, help="Show what would change, and change nothing.")
@yes_option
@with_context
def init_command(context: RequestContext, dry_run: bool, yes: bool) -> None:
    """Apply config.yaml, and import the TypeScript server's state.json.

    If neither file exists and there is no project yet, propose one from this checkout and your tokens.
    """
    home = context.app.settings.home
    config, legacy_files = Config.load(home, context.app), LegacyFiles.load(home)
    if config is None and legacy_files is None:
        if context.load_catalog().projects:
            output.print_success(f"There is no {home / CONFIG_FILE} to apply. Nothing changed.", changes=[])
            return
        config = _propose_config(context, dry_run=dry_run, yes=yes)
    should_prompt = common.is_interactive() and not yes
    has_providers = bool(config and config.providers)
    needs_preview = dry_run or should_prompt or (has_providers and not yes)
    preview = preview_sync(context, config, legacy_files) if needs_preview else None
    if preview and dry_run:
        _print_report(preview, "Nothing was applied." if preview.changes else "Nothing would change.")
        return
    cautions = {change.caution for change in preview.changes if change.caution} if preview else set()
    needs_confirmation = bool(cautions) if should_prompt else PROVIDER_CAUTION in cautions
    if preview and needs_confirmation:
        _print_changes(preview, err=True)
        require_confirmation("An agent may have edited the files. Apply these changes?")
    report = sync_store(context, config, legacy_files, preview)
    if config and has_providers:
        report.advice += _complete_providers(context, config, yes=yes)
    _refresh_schema_file(context)
    _print_report(report, _format_summary(report), include_changes=not needs_confirmation)
    if should_prompt:
        _prompt_for_destructive_rules(context)


def _complete_providers(context: RequestContext, config: Config, *, yes: bool) -> list[str]:
    """Returns advice for each provider that could not be completed. The rest of the file stays applied."""
    advice = []
    for provider in config.providers:
        factory, name = context.app.factories.get_factory(provider.kind), provider.name
        record = context.load_catalog().find_provider_definition(name)
        assert record is not None
        try:
            definition, lines = run_async(context, factory.complete_definition(name, record.definition))
            if lines:
                output.print_line("\n".join(lines), err=True)
                require_confirmation(f"Accept this for {name}?", yes=yes)
                save_definition(context, provider.kind, name, definition, f"Accepted the tools of {name}")
        except OfflocalError as error:
            advice.append(context.redact_text(f"{name}: {error}"))
    return advice


def _refresh_schema_file(context: RequestContext) -> None:
    """If config.yaml refers editors to a schema beside it, write that for the installed providers."""
    home = context.app.settings.home
    with suppress(OfflocalError):  # Completion in an editor is not worth a failed `init`.
        is_referenced = SCHEMA_COMMENT.strip() in read_config_text(home / CONFIG_FILE)[0]
        if is_referenced and not (home / SCHEMA_FILE).is_symlink():
            write_atomically(home / SCHEMA_FILE, render_schema(context.app.registry).encode())


def _propose_config(context: RequestContext, *, dry_run: bool, yes: bool) -> Config:
    path = context.app.settings.home / CONFIG_FILE
    with output.show_progress():
        discovery = run_async(context, propose_project(context))
    text = render_config(discovery["proposal"])
    config = Config(text, "The proposal", context.app)
    output.print_line(
        f"There is no {path} yet. This is a proposal:\n\n{context.redactor.text(text)}", err=True
    )
    _print_other_resources(context, discovery)
    if not dry_run:
        require_confirmation("Write and apply it?", yes=yes)
        preview_sync(context, config, None)  # A file that cannot be applied must not be written.
        create_home(path.parent)
        write_atomically(path, text.encode())
    return config


def _print_other_resources(context: RequestContext, discovery: dict[str, Any]) -> None:
    proposed = [*resources for resources in discovery["proposal"]["environments"].values()]
    if not proposed:
        output.print_line(
            "No resource was found. Add resources to the file, or run `offlocal login` first.", err=True
        )
    proposed_lines = set(map(render_mapping_line, proposed))
    others = [
        resource
        for resource in discovery.get("other_resources", [])
        if render_mapping_line(resource) not in proposed_lines
    ]
    if others:
        output.print_line(
            "Also found. To map one, add its line to an environment and run this again:", err=True
        )
    for resource in others:
        comment = ", ".join(resource[field] for field in ("name", "environment") if field in resource)
        output.print_line(context.redactor.text(f"  {render_mapping_line(resource)}  # {comment}"), err=True)
    for problem in discovery.get("unread", []):
        output.print_line(f"Not searched: {problem}", err=True, fg="yellow")


def _print_report(report: SyncReport, summary: str, *, include_changes: bool = True) -> None:
    def render(_: object) -> None:
        if include_changes:
            _print_changes(report)
        output.print_line(summary)
        for advice in report.advice:
            output.print_line(advice, fg="yellow")

    output.print_reply({"status": "ok", **asdict(report)}, render)


def _format_summary(report: SyncReport) -> str:
    if not (change_count := len(report.changes)):
        return "Nothing changed."
    adds_project = any(
        change.verb is Verb.ADD and change.what.startswith("project") for change in report.changes
    )
    next_step = " Next: `offlocal doctor`, then `offlocal install CLIENT`." if adds_project else ""
    return f"Applied {change_count} change{'s' * (change_count > 1)}.{next_step}"


def _print_changes(report: SyncReport, *, err: bool = False) -> None:
    for change in report.changes:
        sign, color = _VERB_STYLES[change.verb]
        caution = f"  [{change.caution}]" if change.caution else ""
        output.print_line(f"{sign} {change.what}{caution}", err=err, fg=color, bold=bool(caution))
    for line in report.not_imported:
        output.print_line(f"! Not imported: {line}", err=err, fg="yellow")


def _prompt_for_destructive_rules(context: RequestContext) -> None:
    """Ask once for each isolated development environment. The store remembers that it was asked."""
    for project_env, capabilities in list(find_isolated_environments(context)):
        if (marker := f"offer/{project_env.environment.id}") in context.store.imports.list_sources():
            continue
        question = f"{project_env} shares nothing with production. Allow {' and '.join(capabilities)} there?"
        allowed_capabilities = capabilities if click.confirm(question, default=False, err=True) else []
        with context.transaction() as transaction_context:
            transaction_context.store.imports.add_if_new(marker)
            for capability in allowed_capabilities:
                match = {
                    "project": project_env.project.slug,
                    "environment": project_env.environment.name,
                    # The rule must stop matching if the environment is given another kind.
                    "environmentKind": "development",
                    "capability": capability,
                }
                rule = add_rule(transaction_context, "allow", match, description="chosen in offlocal init")
                output.print_line(f"Added {rule.id}: allow {capability} in {project_env}.", err=True)
