"""Check this machine: plugins, the store, config.yaml, policy rules and the server."""

from collections.abc import Iterator

from offlocal.cli.doctor.check import Check
from offlocal.context import RequestContext
from offlocal.errors import OfflocalError
from offlocal.policy.analysis import find_ineffective_rules
from offlocal.projects.config.legacy.files import LegacyFiles
from offlocal.projects.config.parser import Config
from offlocal.projects.config.sync import preview_sync
from offlocal.projects.rules import format_rule, list_active_rules
from offlocal.server.probe import probe_server
from offlocal.settings import Settings, join_command
from offlocal.utils.home import CONFIG_FILE, STORE_FILE


def check_plugins(context: RequestContext) -> Iterator[Check]:
    registry = context.app.registry
    if registry.plugins:
        yield Check("ok", "plugins", ", ".join(registry.plugins))
    else:
        yield Check("error", "plugins", "None is loaded.", "Install a provider's package from plugins/.")
    for problem in registry.problems:
        yield Check("error", "plugins", problem, "Reinstall or remove it, or correct OFFLOCAL_PLUGINS.")


def check_store(context: RequestContext) -> Check:
    settings = context.app.settings
    try:
        projects, verification = context.load_catalog().projects, context.store.audit.verify_chain()
        if projects:
            with context.transaction():  # Fails if the store is not writable.
                pass
    except OfflocalError as error:
        return Check.from_error("store", error)
    location = "PostgreSQL" if settings.database_url else settings.data_directory / STORE_FILE
    if verification.problem:
        fix = f"The first {verification.entries} entries are intact. Compare it with audit.log or a backup."
        return Check(
            "error", "store", f"The audit log in {location} fails verification. {verification.problem}", fix
        )
    if not projects:
        return Check("warn", "store", f"{location} has no project yet.", "Run `offlocal init`.")
    scope = "entries in it" if verification.archived else "entries"
    return Check("ok", "store", f"{location}; all {verification.entries} audit log {scope} are intact")


def check_leftover_store(settings: Settings) -> Iterator[Check]:
    """A store in the home directory is moved only while the data directory has none."""
    leftover_path, active_path = settings.home / STORE_FILE, settings.data_directory / STORE_FILE
    if leftover_path != active_path and leftover_path.exists() and active_path.exists():
        yield Check(
            "warn",
            "second store",
            f"{leftover_path} is ignored, with any rules in it, because {active_path} exists.",
            "Stop any server of an earlier release. To read the file, move it to a directory outside "
            "the checkout and pass that as --home. Then delete it.",
        )


def check_config(context: RequestContext) -> Iterator[Check]:
    home = context.app.settings.home
    try:
        config, legacy_files = Config.load(home, context.app), LegacyFiles.load(home)
        if not (config or legacy_files):
            return
        report = preview_sync(context, config, legacy_files)
    except OfflocalError as error:
        yield Check("error", "config", error.message, "Correct the file, then run `offlocal init`.")
        return
    if report.changes:
        detail = f"Changes that are not applied yet: {len(report.changes)}."
        yield Check("warn", "config", detail, "Run `offlocal init`; with --dry-run it only shows them.")
    else:
        yield Check("ok", "config", "applied")


def check_rules(context: RequestContext) -> Iterator[Check]:
    for rule, warning in find_ineffective_rules(context, list_active_rules(context)):
        fix = (
            f"Correct or remove it in {CONFIG_FILE}, then run `offlocal init`."
            if rule.is_from_config
            else f"Remove it with `offlocal policy remove {rule.id}`."
        )
        yield Check("warn", rule.id, f"{format_rule(rule)}: {warning}", fix)


async def check_server(context: RequestContext) -> Check:
    settings = context.app.settings
    command = settings.server_command()
    result = await probe_server(command, env={**settings.environ, "MCP_TRANSPORT": "stdio"})
    if result.ok:
        return Check("ok", "server", "; ".join(step.detail for step in result.steps))
    failed_step = result.steps[-1]
    fix = f"Run `{join_command(command)}` and read what it prints."
    return Check("error", "server", f"'{failed_step.name}' failed: {failed_step.detail}", fix)
