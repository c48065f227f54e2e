"""Variables that changed after the serving deployment was built, which therefore lacks their values."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta

from offlocal.plugin import Finding, Health, Weight, iso, now, to_datetime
from offlocal_vercel.history import History
from offlocal_vercel.variable_records import Record

_MAX_AGE = timedelta(hours=48)
_ONSET_PERIOD = timedelta(minutes=30)
_SPLIT_TOLERANCE_MS = 10_000
_MAX_NAMES = 10


def check_stale_variables(health: Health, history: History, records: Sequence[Record]) -> None:
    """Adding a variable before the code that needs it is normal. Replacing a value that is in use is not."""
    if not (serving := history.serving) or not (stale := _find_stale_records(history, records)):
        return
    problems = [line for sample in health.logs for line in sample.lines if line.level in ("warn", "error")]
    words = {word for line in problems for word in re.findall(r"\w+", line.message)}
    named = [record for record in stale if record.key in words]
    replaced = [
        record
        for record in stale
        if (record.created_at or 0) <= (serving.created_at or 0)
        and _get_update_time(record) > now() - _MAX_AGE
        # A rollback restores the earlier variables deliberately.
        and (record.updated_at or 0) > (history.rolled_back_at or 0)
    ]
    if not (faulty := named or replaced):
        health.limitations.append(
            f"The next Vercel deployment applies changes to these variables: {_format_names(stale)}."
        )
        return
    first_seen: dict[str, datetime] = {}
    for line in problems:
        pattern, timestamp = re.sub(r"\w*\d\w*", "", line.message), to_datetime(line.timestamp or 0)
        first_seen[pattern] = min(timestamp, first_seen.get(pattern, timestamp))
    precedes_errors = any(
        timedelta(0) <= timestamp - _get_update_time(record) <= _ONSET_PERIOD
        for record in faulty
        for timestamp in first_seen.values()
    )
    changed_at = max(map(_get_update_time, faulty))
    finding = Finding(
        "variable_not_deployed",
        f"{_format_names(faulty)} changed in Vercel after the serving deployment was built",
        weight=Weight.CAUSE if named or precedes_errors else Weight.WARNING,
        evidence=[
            f"The last change was at {iso(changed_at)}. {serving.id} was built at "
            f"{iso(serving.created_at or 0)} and keeps the variables of that time until it is redeployed."
        ],
        next_action="create_vercel_deployment",
        next_arguments={"deployment_id": serving.id},
        started_at=changed_at,
        fix="Redeploy, so that the deployment uses the current variables.",
    )
    health.findings.append(finding)


def _find_stale_records(history: History, records: Sequence[Record]) -> list[Record]:
    """Omits changes that a deployment in progress already contains."""
    if not (serving := history.serving) or not serving.created_at:
        return []
    pending = [deployment for deployment in history.active if deployment.state == "pending"]
    built_at = max(deployment.created_at or 0 for deployment in [serving, *pending])
    applicable = [
        record
        for record in records
        if serving.target in record.targets and record.branch in (None, serving.branch)
    ]
    # A branch's override hides the target's value, and a project's variable hides the team's.
    applicable.sort(key=lambda record: (not record.is_team_shared, record.branch is not None))
    return [
        record
        for record in {record.key: record for record in applicable}.values()
        if (record.updated_at or 0) > built_at and not _is_split_remainder(record, records)
    ]


def _is_split_remainder(record: Record, records: Sequence[Record]) -> bool:
    """Moving one target of a record to a new record updates the old one without changing its value."""
    updated_at = record.updated_at or 0
    return updated_at - (record.created_at or 0) > _SPLIT_TOLERANCE_MS and any(
        other.key == record.key and other is not record
        for other in records
        if 0 <= (other.created_at or 0) - updated_at <= _SPLIT_TOLERANCE_MS
    )


def _get_update_time(record: Record) -> datetime:
    return to_datetime(record.updated_at or 0)


def _format_names(records: Sequence[Record]) -> str:
    names = sorted(record.key for record in records)
    suffix = f" and {len(names) - _MAX_NAMES} more" if names[_MAX_NAMES:] else ""
    return ", ".join(names[:_MAX_NAMES]) + suffix
