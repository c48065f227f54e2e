"""Check an installation. Providers are only read, and through the guard."""

from dataclasses import replace

from offlocal.cli.doctor import clients, local, providers
from offlocal.cli.doctor.check import Check
from offlocal.context import RequestContext
from offlocal.plugin import together

__all__ = ["Check", "run_checks"]


async def run_checks(context: RequestContext) -> list[Check]:
    store_check = local.check_store(context)
    checks = [*local.check_plugins(context), store_check, *local.check_leftover_store(context.app.settings)]
    # The guard refuses every call that it cannot record.
    if store_check.status != "error":
        checks += [*local.check_config(context), *local.check_rules(context)]
        for group in await together(providers.check_credentials(context), providers.check_mappings(context)):
            checks += group
    checks += [await local.check_server(context), *clients.check_client_configs(context.app)]
    redact = context.redactor.text
    return [
        replace(check, detail=redact(check.detail), fix=check.fix and redact(check.fix)) for check in checks
    ]
