"""Relate problems to deployments: which one they began with, which was good, and what changed since."""

from collections.abc import Sequence
from datetime import datetime
from functools import partial

from offlocal.context import RequestContext
from offlocal.environments.snapshot import ResourceSnapshot
from offlocal.guard.pipeline import execute_read
from offlocal.guard.request import CallResult
from offlocal.plugin import Release, together
from offlocal.registry.plugins import Hook
from offlocal.responses.logs import parse_timestamp

# A deployment's time is the start of its build, and its first failure waits for a request.
_MAX_ONSET_DELAY_SECONDS = 20 * 60
_MAX_BUILD_SECONDS = 5 * 60
_TIMEOUT_SECONDS = 10

type CommitRange = tuple[str, str]


def get_creation_time(release: Release) -> float | None:
    created_at = parse_timestamp(release.created_at)
    return created_at.timestamp() if created_at else None


def find_current_release(snapshot: ResourceSnapshot) -> Release | None:
    """The serving release or, if none serves, the newest."""
    return snapshot.serving_release or next(iter(snapshot.releases), None)


def find_release_at_onset(
    snapshot: ResourceSnapshot, onset: float | None, slack_seconds: float = 0
) -> Release | None:
    """The current release, if `onset` is just after it. `slack_seconds` is how uncertain `onset` is."""
    release = find_current_release(snapshot)
    created_at = get_creation_time(release) if release else None
    if onset is None or created_at is None:
        return None
    is_near = -slack_seconds - 60 <= onset - created_at <= _MAX_ONSET_DELAY_SECONDS + slack_seconds
    return release if is_near else None


def was_release_replaced(snapshot: ResourceSnapshot, onset: float, last_time: float) -> bool:
    """Whether the release that served failures from `onset` to `last_time` has stopped serving.

    Providers report that a release was rolled back but not when, so it counts only if `onset` followed it.
    """
    serving = snapshot.serving_release
    if serving and (get_creation_time(serving) or 0) > onset + 60:
        return (get_creation_time(serving) or 0) > last_time - _MAX_BUILD_SECONDS
    return any(
        -60 <= onset - (get_creation_time(release) or 0) <= _MAX_ONSET_DELAY_SECONDS
        for release in snapshot.releases
        if release.rolled_back and release is not serving
    )


def find_previous_release(snapshot: ResourceSnapshot, release: Release) -> Release | None:
    """The newest release before `release` that served traffic and was not rolled back."""
    older = snapshot.releases[snapshot.releases.index(release) + 1 :]
    return next(
        (other for other in older if other.state in ("ready", "gone") and not other.rolled_back), None
    )


def find_last_good_release(snapshot: ResourceSnapshot, suspect: Release | None) -> Release | None:
    """What served before `suspect`. With no suspect, what serves in place of the newest release."""
    if suspect:
        return find_previous_release(snapshot, suspect)
    serving = snapshot.serving_release
    return None if serving is None or serving is snapshot.releases[0] else serving


def get_commit_range(snapshot: ResourceSnapshot, suspect: Release | None) -> CommitRange | None:
    last_good = find_last_good_release(snapshot, suspect) if snapshot.releases else None
    if last_good is None:
        return None
    base, head = last_good.commit, (suspect or snapshot.releases[0]).commit
    return (base, head) if base and head and base != head else None


async def read_commit_ranges(
    context: RequestContext, tool: str, snapshots: Sequence[ResourceSnapshot], since: datetime
) -> dict[CommitRange, CallResult]:
    """Read every range that a finding could need, while the logs that decide it are still being read."""
    sources = [snapshot.target for snapshot in snapshots if Hook.LIST_COMMITS in snapshot.target.plugin.hooks]
    requested: set[CommitRange | None] = {None}
    results = {}

    async def read_range(snapshot: ResourceSnapshot, commit_range: CommitRange | None) -> None:
        if commit_range is None or commit_range in requested:
            return
        requested.add(commit_range)
        source = next(
            (other for other in sources if other.component == snapshot.target.component), sources[0]
        )
        handler = partial(source.plugin.list_commits, base=commit_range[0], head=commit_range[1])
        results[commit_range] = await execute_read(
            context, source, tool, handler, timeout_seconds=_TIMEOUT_SECONDS
        )

    async def read_ranges(snapshot: ResourceSnapshot) -> None:
        await snapshot.releases_loaded.wait()
        current = find_current_release(snapshot)
        is_recent = current and (get_creation_time(current) or 0) >= since.timestamp()
        suspects = [None, current] if is_recent else [None]
        await together(*(read_range(snapshot, get_commit_range(snapshot, suspect)) for suspect in suspects))

    if sources:
        await together(*map(read_ranges, snapshots))
    return results
