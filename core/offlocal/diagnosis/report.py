"""`diagnose_environment`: read every provider concurrently, analyze the evidence, and build the reply."""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any

import anyio.to_thread

from offlocal.audit.queries import list_audit_entries
from offlocal.audit.read_batch import record_read_batch
from offlocal.context import RequestContext
from offlocal.diagnosis.analysis import analyze_snapshots
from offlocal.diagnosis.drift import find_reference_environment, list_missing_names
from offlocal.diagnosis.findings import find_release_origin, format_finding
from offlocal.diagnosis.problem import Problem
from offlocal.diagnosis.releases import (
    CommitRange,
    find_last_good_release,
    get_commit_range,
    read_commit_ranges,
)
from offlocal.environments.snapshot import ResourceSnapshot, list_unread_sources
from offlocal.guard.request import CallResult
from offlocal.guard.responses import UNTRUSTED_NOTICE
from offlocal.models.audit import AuditFilter
from offlocal.models.records import LOCAL, ProjectEnvironment
from offlocal.plugin import Release, together
from offlocal.projects.notes import read_key_notes
from offlocal.responses import ToolResponse, build_ok_response, encode_json
from offlocal.responses.truncation import TRUNCATION_NOTICE_BYTES
from offlocal.responses.views import present
from offlocal.targets.resolver import Resolver
from offlocal.utils.times import iso, now
from offlocal.utils.truncation import truncate_text

_TOOL = "diagnose_environment"
_MAX_BYTES = 6000
_COMPARED_INVENTORIES = ("variables", "migrations")
_MAX_LIST_ITEMS = 5
# Two days show what is usual for this time of day.
_TRAFFIC_PERIOD = timedelta(hours=48)


async def build_diagnosis(
    context: RequestContext, project: str | None, environment: str, since: datetime, branch: str | None = None
) -> ToolResponse:
    project_env = Resolver(context).resolve_environment(project, environment, allow_local=True)
    async with record_read_batch(context, _TOOL, project_env) as batch:
        report = await _build_report(batch.context, project_env, since, branch)
        batch.summary = f"Diagnosis: {report['verdict']}"
        batch.details = present(unread=list(report.get("unread", ())))
        if report["findings"]:
            batch.summary += " ({provider}: {title})".format_map(report["findings"][0])
    max_bytes = min(_MAX_BYTES, context.app.settings.max_result_bytes)
    _shorten_report(report, max_bytes - TRUNCATION_NOTICE_BYTES)
    return build_ok_response(report, context.redactor, max_bytes)


async def _build_report(
    context: RequestContext, project_env: ProjectEnvironment, since: datetime, branch: str | None
) -> dict[str, Any]:
    snapshots = [ResourceSnapshot(target) for target in Resolver(context).list_targets(project_env)]
    references = _build_references(context, project_env, snapshots)
    loads = [
        snapshot.load(
            context,
            _TOOL,
            health_since=since,
            traffic_since=now() - _TRAFFIC_PERIOD,
            releases=True,
            branch=branch,
            inventories=_COMPARED_INVENTORIES if snapshot.target.name in references else (),
        )
        for snapshot in snapshots
    ]
    loads += [other.load(context, _TOOL, inventories=_COMPARED_INVENTORIES) for other in references.values()]
    commit_results, _ = await together(read_commit_ranges(context, _TOOL, snapshots, since), together(*loads))
    analysis = await anyio.to_thread.run_sync(
        analyze_snapshots, snapshots, references, since, context.redactor, context.app.settings
    )
    problems = analysis.problems
    read = [snapshot.target.name for snapshot in snapshots if snapshot.has_evidence]
    unread = list_unread_sources(snapshots)
    unread += list_unread_sources(list(references.values()), with_environment=True)
    unread += [
        f"{mapping.provider}: its plugin is not installed."
        for mapping in context.load_catalog().list_mappings(project_env)
        if mapping.provider not in context.app.registry.plugins
    ]
    if not read and not unread:
        unread.append(f"No provider that can be diagnosed is mapped in {project_env}.")
    commits = _find_commit_result(problems, commit_results)
    if commits and commits.status != "ok":
        unread.append(f"commits: {commits.describe_failure()}")

    def format_lines(lines: Sequence[str], max_length: int) -> list[str]:
        return [truncate_text(context.redactor.text(line), max_length) for line in lines]

    commit_lines = [
        f"{commit.sha[:7]} {commit.message.partition('\n')[0]}"
        for commit in (commits.value if commits and commits.status == "ok" else ())
    ]
    limitations = [
        f"{snapshot.target.name}: {line}"
        for snapshot in snapshots
        for line in (snapshot.health.limitations if snapshot.health else ())
    ]
    return {
        "project": project_env.project.slug,
        "environment": project_env.environment.name,
        **present(branch=branch),
        "verdict": "problems_found" if problems else "inconclusive" if unread else "healthy",
        "untrusted": UNTRUSTED_NOTICE,
        "findings": [
            format_finding(context, problem, branch, is_first=index == 0)
            for index, problem in enumerate(problems)
        ],
        **present(
            read=read,
            unread=format_lines(unread, 240),
            limitations=format_lines(limitations, 300),
            deployments=[
                _format_deployments(snapshot, problems) for snapshot in snapshots if snapshot.releases
            ],
            commits_since_last_good=format_lines(commit_lines[-_MAX_LIST_ITEMS:], 120),
            background_errors=format_lines(analysis.background_errors[:3], 160),
            variables_only_elsewhere={
                snapshot.target.name: names[:10]
                for snapshot in (snapshots if problems else ())
                if (names := list_missing_names(snapshot, references.get(snapshot.target.name), "variables"))
            },
            **await context.run_query(_read_history, context, project_env, since),
        ),
    }


def _build_references(
    context: RequestContext, project_env: ProjectEnvironment, snapshots: Sequence[ResourceSnapshot]
) -> dict[str, ResourceSnapshot]:
    other = find_reference_environment(context.load_catalog(), project_env)
    names = {snapshot.target.name for snapshot in snapshots}
    return {
        target.name: ResourceSnapshot(target)
        for target in (Resolver(context).list_targets(other) if other else [])
        if target.name in names and set(_COMPARED_INVENTORIES) & set(target.plugin.spec.inventories)
    }


def _find_commit_result(
    problems: Sequence[Problem], results: Mapping[CommitRange, CallResult]
) -> CallResult | None:
    """The commits that bear on the most important problem that has any."""
    for problem in problems:
        origin = find_release_origin(problem) or problem
        if (commit_range := get_commit_range(origin.snapshot, origin.release)) in results and commit_range:
            return results[commit_range]
    return None


def _format_deployments(snapshot: ResourceSnapshot, problems: Sequence[Problem]) -> dict[str, Any]:
    origins = filter(None, map(find_release_origin, problems))
    suspect = next((origin.release for origin in origins if origin.snapshot is snapshot), None)
    latest, serving = snapshot.releases[0], snapshot.serving_release
    last_good = find_last_good_release(snapshot, suspect)
    return present(
        provider=snapshot.target.name,
        latest=_format_release(latest),
        serving=_format_release(None if serving in (latest, last_good) else serving),
        last_good=_format_release(last_good),
    )


def _format_release(release: Release | None) -> dict[str, Any] | None:
    if release is None:
        return None
    commit = (release.commit or "")[:7]
    return present(id=release.id, status=release.status, commit=commit, created_at=release.created_at)


def _read_history(
    context: RequestContext, project_env: ProjectEnvironment, since: datetime
) -> dict[str, list[str]]:
    project, environment = project_env.project, project_env.environment.name
    audit_filter = AuditFilter(
        projects=frozenset([project.slug]), environment=environment, since=iso(since), changes_only=True
    )
    notes = [] if project_env is LOCAL else read_key_notes(context, project, environment, 3)
    return {
        "recent_changes": [
            f"{entry.timestamp[:19]}Z {truncate_text(entry.summary, 100)} ({entry.result})"
            for entry in list_audit_entries(context, audit_filter, _MAX_LIST_ITEMS)
        ],
        "notes": [f"{note.author}: {truncate_text(note.note, 200)}" for note in notes[:_MAX_LIST_ITEMS]],
    }


def _shorten_report(report: dict[str, Any], max_bytes: int) -> None:
    """Remove the least important list items, so that the first finding stays whole."""
    min_lengths = [
        ("background_errors", 0),
        ("limitations", 2),
        ("recent_changes", 2),
        ("notes", 2),
        ("findings", 4),
        ("unread", 3),
        ("limitations", 0),
        ("findings", 1),
    ]
    for name, min_length in min_lengths:
        while len(report.get(name, ())) > min_length and len(encode_json(report)) > max_bytes:
            report[name].pop()
            omitted = report.setdefault("omitted", {})
            omitted[name] = omitted.get(name, 0) + 1
