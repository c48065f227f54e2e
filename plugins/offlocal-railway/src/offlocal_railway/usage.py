"""The service's memory, CPU and volume usage against their limits."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import pairwise
from typing import NamedTuple

from offlocal.plugin import Finding, Health, Since, Weight, iso, now, to_datetime
from offlocal_railway.api import get_nodes, run_query
from offlocal_railway.declaration import Json, RailwayCall, omit_none, provider
from offlocal_railway.deployments import Deployment, DeploymentHistory
from offlocal_railway.target import Target, resolve_target

_HIGH_RATIO, _LIMIT_RATIO, _FULL_RATIO = 0.9, 0.95, 0.98
_RESTARTED_RATIO = 0.6
"""A fall from the limit to below this ratio means that the process was killed and started again."""
_MAX_SAMPLE_COUNT = 720
_SAMPLES_BEFORE_CRASH, _SUSTAINED_SAMPLE_COUNT = 10, 10
_CRASH_LOOKBACK = timedelta(hours=12)
_USAGE_QUERY = """query Usage(
  $projectId: String!, $environmentId: String!, $serviceId: String!, $since: DateTime!, $sampleSeconds: Int!
) {
  metrics(
    projectId: $projectId, environmentId: $environmentId, serviceId: $serviceId
    startDate: $since, sampleRateSeconds: $sampleSeconds
    measurements: [MEMORY_USAGE_GB, MEMORY_LIMIT_GB, CPU_USAGE, CPU_LIMIT]
  ) { measurement values { ts value } }
  «environment(id: $environmentId, projectId: $projectId) {
    volumeInstances(first: 500) {
      edges { node { serviceId mountPath sizeMB currentSizeMB state deletedAt } }
    }
  }»
}"""


class Sample(NamedTuple):
    timestamp: int
    """Epoch milliseconds."""
    used: float
    limit: float

    @property
    def ratio(self) -> float:
        return self.used / self.limit


@dataclass(frozen=True)
class Usage:
    memory: list[Sample]
    """In gigabytes, oldest first. Times at which nothing ran have no sample."""
    cpu: list[Sample]
    volumes: list[Json] | None
    """None if Railway did not return them."""


@provider.action(
    capability="read", listed=False, keywords="memory ram cpu disk volume usage limit oom full metrics"
)
async def get_railway_usage(call: RailwayCall, since: Since | None = None) -> Json:
    """The Railway service's memory, CPU and volume usage against their limits (default: the last hour)."""
    target, since = await resolve_target(call), since or now() - timedelta(hours=1)
    usage = await _read_usage(call, target, since)
    volumes = [
        {
            "mount_path": volume["mountPath"],
            "used_mb": round(volume["currentSizeMB"]),
            "size_mb": volume["sizeMB"],
        }
        for volume in usage.volumes or []
    ]
    return target.names | omit_none(
        since=iso(since),
        memory_gb=_summarize_samples(usage.memory),
        cpu_cores=_summarize_samples(usage.cpu),
        volumes=volumes or None,
        limitation="Railway did not return the volumes." if usage.volumes is None else None,
    )


async def check_usage(call: RailwayCall, health: Health, history: DeploymentHistory, since: datetime) -> None:
    if not (deployment := history.crashing or history.running):
        return
    # A service that stopped restarting has no samples after its last crash, which may precede `since`.
    start = min(since, now() - _CRASH_LOOKBACK) if deployment.is_crashing else since
    usage = await _read_usage(call, history.target, max(start, to_datetime(deployment.created_at or 0)))
    service = history.target.service.name
    health.findings += _check_memory(service, deployment, usage.memory)
    health.findings += _check_cpu(service, usage.cpu)
    if usage.volumes is None:
        health.unread.append("Railway volumes: The response omitted them.")
    for volume in usage.volumes or []:
        health.findings += _check_volume(service, volume)


def _check_memory(service: str, deployment: Deployment, samples: list[Sample]) -> Iterator[Finding]:
    # The sample that spans a kill averages both sides of it, so the one after it counts too.
    kills = [
        before
        for index, (before, after) in enumerate(pairwise(samples))
        if before.ratio >= _LIMIT_RATIO > after.ratio
        and any(sample.ratio < _RESTARTED_RATIO for sample in samples[index + 1 : index + 3])
    ]
    # A sample is an average, so the last ones before a kill can be below the limit.
    final_peaks = [sample for sample in samples[-_SAMPLES_BEFORE_CRASH:] if sample.ratio >= _HIGH_RATIO]
    if deployment.is_crashing and final_peaks:
        peaks, weight, problem = [*kills, *final_peaks], Weight.CAUSE, "ran out of memory and crashed"
    elif len(kills) > 1:
        peaks, weight, problem = kills, Weight.CAUSE, f"ran out of memory {len(kills)} times"
    elif samples and samples[-1].ratio >= _LIMIT_RATIO:
        peaks = [sample for sample in samples if sample.ratio >= _LIMIT_RATIO]
        weight = Weight.CAUSE if samples[-1].ratio >= _FULL_RATIO else Weight.WARNING
        problem = "is at its memory limit"
    else:
        return
    peak = max(peaks, key=lambda sample: sample.ratio)
    yield Finding(
        "memory_limit",
        f"The Railway service {service} {problem}",
        weight=weight,
        evidence=[
            f"Memory usage reached {peak.used:.2f} GB of its {peak.limit:g} GB memory limit at "
            f"{iso(peak.timestamp)}. Railway kills a container that exceeds the limit."
        ],
        next_action="get_railway_usage",
        started_at=min(peaks).timestamp,
        fix="Raise the service's memory limit, or roll back the change that increased its usage.",
    )


def _check_cpu(service: str, samples: list[Sample]) -> Iterator[Finding]:
    recent = samples[-_SUSTAINED_SAMPLE_COUNT:]
    if len(recent) == _SUSTAINED_SAMPLE_COUNT and all(sample.ratio >= _LIMIT_RATIO for sample in recent):
        yield Finding(
            "cpu_limit",
            f"The Railway service {service} is at its CPU limit",
            weight=Weight.WARNING,
            evidence=[
                f"It has used its {recent[-1].limit:g} vCPU since {iso(recent[0].timestamp)} or earlier."
            ],
            next_action="get_railway_usage",
        )


def _check_volume(service: str, volume: Json) -> Iterator[Finding]:
    used, size = volume["currentSizeMB"], volume["sizeMB"]
    ratio = used / size if size else 0
    if volume.get("state") == "ERROR":
        kind, weight, problem = "volume_error", Weight.CAUSE, "is in the state ERROR"
    elif ratio >= _HIGH_RATIO:
        # File system metadata takes a few percent, so writes fail before usage reaches the size.
        weight = Weight.CAUSE if ratio >= _LIMIT_RATIO else Weight.WARNING
        kind, problem = "volume_full", "is full" if weight is Weight.CAUSE else "is nearly full"
    else:
        return
    yield Finding(
        kind,
        f"The volume {volume['mountPath']} of the Railway service {service} {problem}",
        weight=weight,
        evidence=[f"It uses {used:.0f} of {size} MB of disk space ({ratio:.0%})."],
        next_action="get_railway_usage",
        affects_traffic=weight is Weight.CAUSE,
        fix="Grow the volume in Railway's dashboard, or delete files." if kind == "volume_full" else None,
    )


async def _read_usage(call: RailwayCall, target: Target, since: datetime) -> Usage:
    sample_minutes = max(1, (now() - since) // timedelta(minutes=_MAX_SAMPLE_COUNT))
    data = await run_query(
        call, _USAGE_QUERY, **target.ids, since=iso(since), sampleSeconds=sample_minutes * 60
    )
    series = {
        result["measurement"]: {point["ts"]: point["value"] for point in result["values"]}
        for result in data["metrics"]
    }

    def join_series(usage_name: str, limit_name: str) -> list[Sample]:
        limits = series.get(limit_name, {})
        return [
            Sample(seconds * 1000, used, limits[seconds])
            for seconds, used in sorted(series.get(usage_name, {}).items())
            if used and limits.get(seconds)
        ]

    volumes = None
    if environment := data.get("environment"):
        instances = get_nodes(environment["volumeInstances"])
        volumes = [volume for volume in instances if volume.get("serviceId") == target.service.id]
    return Usage(
        join_series("MEMORY_USAGE_GB", "MEMORY_LIMIT_GB"), join_series("CPU_USAGE", "CPU_LIMIT"), volumes
    )


def _summarize_samples(samples: list[Sample]) -> Json | None:
    if not samples:
        return None
    peak = max(samples, key=lambda sample: sample.used)
    return {
        "latest": round(samples[-1].used, 3),
        "latest_at": iso(samples[-1].timestamp),
        "peak": round(peak.used, 3),
        "peak_at": iso(peak.timestamp),
        "limit": samples[-1].limit,
    }
