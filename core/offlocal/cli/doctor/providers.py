"""Check each credential and each mapping with a read."""

from collections.abc import Iterator

from offlocal.auth.credentials import format_login_command
from offlocal.cli.doctor.check import Check
from offlocal.context import RequestContext
from offlocal.errors import OfflocalError
from offlocal.guard.pipeline import execute_read
from offlocal.models.catalog import Catalog
from offlocal.models.records import DEFAULT_COMPONENT, ResourceMapping
from offlocal.plugin import together
from offlocal.registry.plugins import Hook, LoadedPlugin
from offlocal.targets.target import Target, build_account_target

_TIMEOUT_SECONDS = 15


async def check_credentials(context: RequestContext) -> list[Check]:
    pending_checks, static_checks = [], []
    for plugin in context.app.registry.plugins.values():
        accounts = context.app.credentials.list_accounts(plugin.spec.credentials)
        pending_checks += [_check_credential(context, plugin, account) for account in accounts]
        placeholder_checks = list(_check_placeholders(context, plugin))
        static_checks += placeholder_checks
        if plugin.spec.credentials and not accounts and not placeholder_checks:
            names = " or ".join(plugin.spec.credentials)
            detail = f"{names} is not set; `offlocal login {plugin.name}` stores one"
            static_checks.append(Check("skipped", f"{plugin.name} token", detail))
    return [*await together(*pending_checks), *static_checks]


async def check_mappings(context: RequestContext) -> list[Check]:
    catalog = context.load_catalog()
    return list(await together(*(_check_mapping(context, catalog, mapping) for mapping in catalog.mappings)))


def _check_placeholders(context: RequestContext, plugin: LoadedPlugin) -> Iterator[Check]:
    """A variable that has text but yields no credential holds an unexpanded placeholder such as ${TOKEN}."""
    credentials = context.app.credentials
    for name, value in context.app.settings.environ.items():
        variable, _, suffix = name.partition("__")
        account = suffix.lower().replace("_", "-") or None
        is_declared = variable in (*plugin.spec.credentials, *plugin.spec.settings)
        if is_declared and value.strip() and not credentials.find(variable, account):
            fix = f"Set {name} to the real value, or run `{format_login_command(plugin.name, account)}`."
            yield Check("error", name, credentials.describe_missing([variable], account), fix)


async def _check_credential(context: RequestContext, plugin: LoadedPlugin, account: str | None) -> Check:
    subject = f"{plugin.name} token" + (f" ({account})" if account else "")
    try:
        context.app.credentials.require(plugin.spec, plugin.spec.credentials, account)
    except OfflocalError as error:
        return Check.from_error(subject, error)
    if Hook.DISCOVER_RESOURCES not in plugin.hooks:
        return Check("skipped", subject, "set; it is checked only through a mapping")
    target = build_account_target(context.load_catalog(), context.app.registry, plugin, account)
    result = await execute_read(
        context, target, "doctor", plugin.discover_resources, timeout_seconds=_TIMEOUT_SECONDS
    )
    if result.status == "ok":
        return Check("ok", subject, f"accepted; resources listed: {len(result.value)}")
    return Check(
        "error" if result.status == "error" else "skipped", subject, str(result.message), result.next_step
    )


async def _check_mapping(context: RequestContext, catalog: Catalog, mapping: ResourceMapping) -> Check:
    project_env = catalog.environments_by_id[mapping.environment_id]
    subject = f"{project_env} {mapping.name}"
    try:
        target = Target(
            catalog,
            context.app.registry,
            project_env,
            context.app.registry.get_plugin(mapping.provider),
            mapping,
        )
    except OfflocalError as error:
        return Check.from_error(subject, error)
    result = await execute_read(
        context, target, "doctor", target.plugin.describe_resource, timeout_seconds=_TIMEOUT_SECONDS
    )
    if result.status == "error":
        return Check("error", subject, str(result.message), result.next_step)
    if not mapping.confirmed:
        options = (
            "--project",
            project_env.project.slug,
            "--component",
            mapping.component or DEFAULT_COMPONENT,
        )
        command = context.app.settings.format_command(
            "mappings", "confirm", mapping.provider, project_env.environment.name, *options
        )
        return Check(
            "warn", subject, "An agent made this mapping, and nobody has confirmed it.", f"Run `{command}`."
        )
    if result.status != "ok":
        return Check("skipped", subject, f"not read: {result.message}")
    return Check("ok", subject, target.resource.label() or "this machine")
