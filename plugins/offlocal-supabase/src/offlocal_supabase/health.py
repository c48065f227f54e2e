"""Report the states of a project that are faults, and sample its logs."""

import re
from collections.abc import Awaitable, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from offlocal.plugin import Finding, Health, ProviderError, Weight, to_datetime, together
from offlocal_supabase.advisors import STATE_CHECKS, run_health_checks
from offlocal_supabase.disk import read_disk_usage, read_readonly_mode
from offlocal_supabase.log_samples import add_log_samples
from offlocal_supabase.migration_files import MIGRATIONS_DIRECTORY, find_unapplied_files
from offlocal_supabase.migration_history import read_migrations
from offlocal_supabase.plugin import ProjectCall, provider
from offlocal_supabase.projects import PAUSED_STATUSES, is_running, read_project, read_services

_LOG_SERVICE_BY_HEALTH_SERVICE = {
    "db": "postgres",
    "rest": "postgrest",
    "auth": "auth",
    "storage": "storage",
    "realtime": "realtime",
}
_MAX_EVIDENCE = 5
# Supabase grows the disk of a paid project at 90%, and makes the database read-only at 95%.
_DISK_WARNING_PERCENT = 90
_MISSING_OBJECT_PATTERN = r'\b(\w{1,63})"?(?: of relation "\w{1,63}")? does not exist'


@provider.health
async def check_health(call: ProjectCall, since: datetime) -> Health:
    health = Health()
    project = await health.read("project", call.once(read_project)) or {}
    if not is_running(project):
        # Any further request would time out.
        health.findings.append(_build_not_running_finding(call.resource.project_ref, project["status"]))
        return health
    history, _ = await together(
        health.read("migrations", call.once(read_migrations)),
        together(
            _check_disk(call, health),
            _check_advisors(call, health),
            _check_services(call, health),
            add_log_samples(call, health, since),
        ),
    )
    if project.get("status") == "ACTIVE_UNHEALTHY" and not health.findings:
        health.findings.append(_build_service_finding({"name": "project", "status": project["status"]}))
    if history is not None and (files := find_unapplied_files(call.checkout, history)):
        _check_unapplied_files(health, files, since)
    health.findings.sort(key=lambda finding: (finding.weight, finding.kind))
    return health


async def _read_if_offered[T](
    health: Health, source: str, request: Awaitable[T], *, has_scope: bool = True
) -> T | None:
    """Like `Health.read`, but a source that the plan, a branch or the token type lacks is a limitation."""

    async def read_source() -> T | None:
        try:
            return await request
        except ProviderError as error:
            if error.status not in (402, 404) and (has_scope or error.status != 403):
                raise
            health.limitations.append(f"Supabase offers no {source} here (HTTP {error.status}).")
            return None

    return await health.read(source, read_source())


async def _check_services(call: ProjectCall, health: Health) -> None:
    services = await health.read("service health", read_services(call)) or []
    health.findings += [
        _build_service_finding(service) for service in services if service["status"] != "ACTIVE_HEALTHY"
    ]


async def _check_disk(call: ProjectCall, health: Health) -> None:
    # No OAuth scope covers disk usage.
    is_oauth_token = call.credential("SUPABASE_ACCESS_TOKEN").startswith("sbp_oauth_")
    mode, usage = await together(
        _read_if_offered(health, "read-only state", read_readonly_mode(call)),
        _read_if_offered(health, "disk usage", read_disk_usage(call), has_scope=not is_oauth_token),
    )
    evidence = [usage.describe()] if usage else []
    if mode and mode["read_only"]:
        override_end = mode.get("writes_allowed_until")
        evidence.append(
            f"An override allows writes until {override_end}."
            if override_end
            else "Every write fails until a person frees space or enlarges the disk."
        )
        kind, title = "database_read_only", "Supabase has put the database in read-only mode"
        weight = Weight.WARNING if override_end else Weight.CAUSE
    elif usage and usage.used_percent >= _DISK_WARNING_PERCENT:
        evidence.append("Supabase makes the database read-only when its disk is 95% full.")
        kind, title = "disk_nearly_full", "The database's disk is nearly full"
        weight = Weight.CAUSE if usage.used_percent >= 99 else Weight.WARNING
    else:
        return
    health.findings.append(
        Finding(
            kind,
            title,
            weight=weight,
            evidence=evidence,
            next_action="get_supabase_disk",
            fix="Enlarge the disk in the Supabase dashboard, or delete data and run VACUUM.",
            affects_traffic=weight is Weight.CAUSE,
        )
    )


async def _check_advisors(call: ProjectCall, health: Health) -> None:
    for lint in (
        await _read_if_offered(health, "health advisors", run_health_checks(call, STATE_CHECKS)) or []
    ):
        name, level = lint.get("name", ""), lint.get("level")
        if name == "advisor_check_unavailable":
            health.unread.append(f"health advisors: {lint.get('detail', name)}")
        elif name in STATE_CHECKS and level != "INFO":
            is_outage = level == "ERROR"
            health.findings.append(
                Finding(
                    name,
                    lint.get("title", name),
                    weight=Weight.CAUSE if is_outage else Weight.WARNING,
                    evidence=[lint.get("detail", name)],
                    next_action="list_supabase_health_advisors",
                    affects_traffic=is_outage,
                )
            )


def _build_not_running_finding(ref: str, status: str) -> Finding:
    is_paused = status in PAUSED_STATUSES
    return Finding(
        "database_paused" if is_paused else "database_unavailable",
        "The Supabase project is paused" if is_paused else "The Supabase project is not running",
        weight=Weight.CAUSE,
        evidence=[f"Its status is {status}.", f"See https://supabase.com/dashboard/project/{ref}"],
        next_action="restore_supabase_project" if status == "INACTIVE" else "get_supabase_project_context",
    )


def _build_service_finding(service: Mapping[str, Any]) -> Finding:
    name, starting = service["name"], service["status"] == "COMING_UP"
    return Finding(
        "service_starting" if starting else "service_unhealthy",
        f"Supabase reports {name} as {'still starting' if starting else 'unhealthy'}",
        weight=Weight.WARNING if starting else Weight.FAILURE,
        evidence=[f"Its status is {service['status']}.", *filter(None, [service.get("error")])],
        next_action="get_supabase_logs",
        next_arguments={"service": _LOG_SERVICE_BY_HEALTH_SERVICE[name]}
        if name in _LOG_SERVICE_BY_HEALTH_SERVICE
        else {"level": "error"},
    )


def _check_unapplied_files(health: Health, files: Sequence[Path], since: datetime) -> None:
    """A checkout is often ahead of the database, so this is a fault only if a logged error confirms it."""
    errors_by_name = {
        match[1].lower(): line.message
        for sample in health.logs
        for line in sample.lines
        if line.level == "error"
        and (match := re.search(_MISSING_OBJECT_PATTERN, line.message))
        and to_datetime(line.timestamp or since) >= since
    }
    title = f"The database lacks {len(files)} of the checkout's migrations"
    confirmed_names = sorted(errors_by_name.keys() & _read_identifiers(files)) if errors_by_name else []
    if not confirmed_names:
        health.limitations.append(f"{title}, and no error refers to them: see list_supabase_migrations.")
        return
    health.findings.append(
        Finding(
            "unapplied_migration",
            title,
            weight=Weight.CAUSE,
            evidence=[
                errors_by_name[confirmed_names[0]],
                *(f"{MIGRATIONS_DIRECTORY}/{path.name}" for path in files[:_MAX_EVIDENCE]),
            ],
            next_action="list_supabase_migrations",
        )
    )


def _read_identifiers(files: Sequence[Path]) -> set[str]:
    words: set[str] = set()
    for path in files:
        with suppress(OSError):
            words.update(re.findall(r"\w+", path.read_text(encoding="utf-8", errors="replace").lower()))
    return words
