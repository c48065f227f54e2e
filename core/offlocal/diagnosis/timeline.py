"""`get_timeline`: what happened to an environment, from every source, in one order."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from offlocal.audit.queries import list_audit_entries
from offlocal.audit.read_batch import record_read_batch
from offlocal.context import RequestContext
from offlocal.diagnosis.errors import group_errors
from offlocal.diagnosis.trends import Trend
from offlocal.environments.error_rates import count_failures
from offlocal.environments.snapshot import ResourceSnapshot, list_unread_sources
from offlocal.errors import OfflocalError
from offlocal.guard.pipeline import execute_read
from offlocal.guard.responses import UNTRUSTED_NOTICE
from offlocal.models.audit import AuditEntry, AuditFilter
from offlocal.models.records import ProjectEnvironment
from offlocal.plugin import Event, LogSample, Release, Traffic, together
from offlocal.registry.plugins import Hook
from offlocal.responses import encode_json
from offlocal.responses.logs import parse_timestamp
from offlocal.responses.views import present
from offlocal.targets.resolver import Resolver
from offlocal.utils.times import iso, now
from offlocal.utils.truncation import truncate_text

_TOOL = "get_timeline"
_TIMEOUT_SECONDS = 20
_MAX_PERIOD = timedelta(days=31)
_MAX_AUDIT_ENTRIES = 500
_MAX_ERRORS_PER_SOURCE = 5
_MAX_SUMMARY_LENGTH = 200
_RATE_INTERVAL_COUNT = 24
_ENVELOPE_BYTES = 600
_DECISION_TOOLS = ("approve", "deny", "revoke")


@dataclass(frozen=True)
class _SourcedEvent:
    source: str
    event: Event


async def build_timeline(
    context: RequestContext, project: str | None, environment: str, since: datetime, until: datetime | None
) -> dict[str, Any]:
    until = min(until or now(), now())
    if not timedelta(0) < until - since <= _MAX_PERIOD:
        raise OfflocalError(
            f"since must be before until, by at most {_MAX_PERIOD.days} days.", "For example, pass since: 2h."
        )
    resolver = Resolver(context)
    project_env = resolver.resolve_environment(project, environment, allow_local=True)
    snapshots = [ResourceSnapshot(target) for target in resolver.list_targets(project_env)]
    async with record_read_batch(context, _TOOL, project_env) as batch:
        provider_events = await together(
            *(_read_events(batch.context, snapshot, since) for snapshot in snapshots)
        )
        batch.summary = f"Timeline from {iso(since)} to {iso(until)}"
    audit_events, audit_limitations = await context.run_query(
        _read_audit_events, context, project_env, since, until
    )
    events = [*(*group for group in provider_events), *audit_events]
    rows = sorted(
        (
            _serialize_event(context, item, time)
            for item in events
            if (time := parse_timestamp(item.event.timestamp)) and since <= time <= until
        ),
        key=lambda row: row["time"],
    )
    fields = present(
        project=project_env.project.slug,
        environment=project_env.environment.name,
        since=iso(since),
        until=iso(until),
        untrusted=UNTRUSTED_NOTICE,
        error_rate=[
            _serialize_error_rate(snapshot.target.name, snapshot.traffic, since, until)
            for snapshot in snapshots
            if snapshot.traffic
        ],
        unread=[truncate_text(context.redactor.text(line), 300) for line in list_unread_sources(snapshots)],
        limitations=audit_limitations,
    )
    return _add_newest_events(fields, rows, context.app.settings.max_result_bytes)


async def _read_events(
    context: RequestContext, snapshot: ResourceSnapshot, since: datetime
) -> list[_SourcedEvent]:
    async def read_provider_events() -> list[Event]:
        plugin = snapshot.target.plugin
        if Hook.LIST_EVENTS not in plugin.hooks:
            return []
        handler = partial(plugin.list_events, since=since)
        result = await execute_read(
            context, snapshot.target, _TOOL, handler, timeout_seconds=_TIMEOUT_SECONDS
        )
        if result.status != "ok":
            snapshot.unread.append(f"events: {result.describe_failure()}")
        return result.value or []

    events, _ = await together(
        read_provider_events(),
        snapshot.load(context, _TOOL, health_since=since, traffic_since=since, releases=True),
    )
    events += [_describe_release(release) for release in snapshot.releases if release.created_at]
    events += _iterate_problem_events(context, snapshot, since)
    return [_SourcedEvent(snapshot.target.name, event) for event in events]


def _describe_release(release: Release) -> Event:
    source = "@".join(filter(None, [release.branch, (release.commit or "")[:7]]))
    remark = "now serving" if release.serving else "later rolled back" if release.rolled_back else None
    status = ", ".join(filter(None, [release.status, remark]))
    return Event(
        release.created_at or "", "deployment", f"{release.id}{f' of {source}' if source else ''} ({status})"
    )


def _iterate_problem_events(
    context: RequestContext, snapshot: ResourceSnapshot, since: datetime
) -> Iterator[Event]:
    if (health := snapshot.health) is None:
        return
    for finding in health.findings:
        if finding.started_at:
            yield Event(finding.started_at, "problem", finding.title)
    samples = [
        *health.logs,
        *([LogSample("logs", health.errors, start=since, end=now())] if health.errors else []),
    ]
    # An error that has run at one rate all along did not begin at the first line that was read.
    groups = [group for group in group_errors(samples, context.redactor) if group.trend is not Trend.STEADY]
    for group in sorted(groups, key=lambda group: -group.count)[:_MAX_ERRORS_PER_SOURCE]:
        label = {Trend.NEW: "Began", Trend.SURGING: "Surged"}.get(group.trend, "First seen")
        yield Event(group.began_at, "error", f"{label} ({group.count}x): {group.text}")


def _read_audit_events(
    context: RequestContext, project_env: ProjectEnvironment, since: datetime, until: datetime
) -> tuple[list[_SourcedEvent], list[str]]:
    audit_filter = AuditFilter(
        projects=frozenset([project_env.project.slug]),
        environment=project_env.environment.name,
        since=iso(since),
        until=iso(until),
        changes_only=True,
        also_tools=_DECISION_TOOLS,
    )
    entries = list_audit_entries(context, audit_filter, _MAX_AUDIT_ENTRIES)
    limitations = [f"Only the newest {_MAX_AUDIT_ENTRIES} of offlocal's own changes were read."]
    events = [_SourcedEvent("offlocal", _describe_entry(entry)) for entry in reversed(entries)]
    return events, limitations if len(entries) == _MAX_AUDIT_ENTRIES else []


def _describe_entry(entry: AuditEntry) -> Event:
    if entry.tool in _DECISION_TOOLS:
        return Event(entry.timestamp, "approval", entry.summary, entry.approved_by)
    actor = entry.agent + (f", approved by {entry.approved_by}" if entry.approved_by else "")
    suffix = "" if entry.result == "success" else f" ({entry.result})"
    return Event(entry.timestamp, "change", entry.summary + suffix, actor)


def _serialize_event(context: RequestContext, item: _SourcedEvent, time: datetime) -> dict[str, Any]:
    summary = truncate_text(" ".join(context.redactor.text(item.event.summary).split()), _MAX_SUMMARY_LENGTH)
    return present(
        time=iso(time), kind=item.event.kind, source=item.source, summary=summary, actor=item.event.actor
    )


def _serialize_error_rate(source: str, traffic: Traffic, since: datetime, until: datetime) -> dict[str, Any]:
    """Equal intervals from `since` to `until`. One that the provider's counts do not cover is null."""
    interval, covered_from = (until - since) / _RATE_INTERVAL_COUNT, parse_timestamp(traffic.start) or since
    starts = (since + interval * index for index in range(_RATE_INTERVAL_COUNT))
    counts = [
        count_failures(traffic, start, start + interval) if start + interval > covered_from else {}
        for start in starts
    ]
    return {
        "source": source,
        "counted": traffic.name,
        "interval_seconds": round(interval.total_seconds()),
        "requests": [count.get("requests") for count in counts],
        "failed": [count.get("failed") for count in counts],
    }


def _add_newest_events(fields: dict[str, Any], rows: list[dict[str, Any]], max_bytes: int) -> dict[str, Any]:
    """General truncation would drop the end of the list, which holds the newest events."""
    remaining_bytes, start = max_bytes - len(encode_json(fields)) - _ENVELOPE_BYTES, len(rows)
    while start and (remaining_bytes := remaining_bytes - len(encode_json(rows[start - 1])) - 1) > 0:
        start -= 1
    if start:
        fields["truncated"] = (
            f"events: the newest {len(rows) - start} of {len(rows)} shown. "
            f"Pass until: {rows[start - 1]['time']} for the others."
        )
    return fields | {"events": rows[start:]}
