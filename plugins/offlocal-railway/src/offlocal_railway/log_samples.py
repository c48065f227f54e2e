"""Samples of the service's runtime logs across deployments, for a diagnosis."""

from datetime import datetime, timedelta

from offlocal.plugin import LogSample, iso, now, to_datetime
from offlocal_railway.api import run_query
from offlocal_railway.declaration import Json, RailwayCall
from offlocal_railway.deployments import DeploymentHistory
from offlocal_railway.log_queries import parse_log_line

_BASELINE_AGE, _BASELINE_PERIOD = timedelta(hours=12), timedelta(hours=12)
# Railway stores each line of a stack trace as a row, so these exceed the number of errors that they hold.
_LINE_COUNTS = {"problems": 1000, "all": 500, "earlier": 400, "baseline": 300}
# One request with aliases, because the Free plan allows 100 requests an hour.
_SAMPLES_QUERY = """query LogSamples(
  $environmentId: String!, $all: String!, $problems: String!
  $baselineStart: String!, $baselineEnd: String!, $since: String!, $end: String!
) {{
  {}
}}
fragment Line on Log {{
  timestamp message severity tags {{ serviceId deploymentId }} «attributes {{ key value }}»
}}"""
_SAMPLE_FIELD = """{alias}: environmentLogs(
    environmentId: $environmentId, filter: ${filter}, beforeLimit: {limit}, beforeDate: ${start}
    anchorDate: ${end}, afterDate: ${end}, afterLimit: 0
  ) {{ ...Line }}"""
_SAMPLES = {
    "problems": ("problems", "since", "end"),
    "all": ("all", "since", "end"),
    "earlier": ("problems", "baselineEnd", "since"),
    "baseline": ("problems", "baselineStart", "baselineEnd"),
}
"""The variables that hold each sample's filter, start and end."""


async def read_log_samples(call: RailwayCall, history: DeploymentHistory, since: datetime) -> list[LogSample]:
    """Each range is a separate query, so that a surge of new errors cannot displace the baseline."""
    end, service_id = now(), history.target.service.id
    since = min(since, end)
    baseline_end = min(since - timedelta(hours=1), end - _BASELINE_AGE)
    bounds = {
        "baselineStart": baseline_end - _BASELINE_PERIOD,
        "baselineEnd": baseline_end,
        "since": since,
        "end": end,
    }
    fields = (
        _SAMPLE_FIELD.format(
            alias=alias, filter=filter_name, start=start, end=stop, limit=_LINE_COUNTS[alias]
        )
        for alias, (filter_name, start, stop) in _SAMPLES.items()
    )
    data = await run_query(
        call,
        _SAMPLES_QUERY.format("\n  ".join(fields)),
        environmentId=history.target.railway_environment.id,
        all=f"@service:{service_id}",
        problems=f"@service:{service_id} AND (@level:warn OR @level:error)",
        **{name: iso(timestamp) for name, timestamp in bounds.items()},
    )
    # A deployment that never served, or that a rollback replaced, says nothing about the current state.
    failed_ids = {deployment.id for deployment in history.deployments if deployment.status == "FAILED"}
    excluded_ids = failed_ids | history.rolled_back_ids

    def is_included(row: Json) -> bool:
        tags = row.get("tags") or {}
        return tags.get("serviceId") in (None, service_id) and tags.get("deploymentId") not in excluded_ids

    samples = []
    for alias, (_, start, stop) in _SAMPLES.items():
        rows = data[alias]
        covered_start = (
            to_datetime(rows[0]["timestamp"]) if rows[_LINE_COUNTS[alias] - 1 :] else bounds[start]
        )
        lines = [parse_log_line(row) for row in rows if is_included(row)]
        samples.append(LogSample("runtime logs", lines, start=covered_start, end=bounds[stop]))
    return samples
