"""Verify a deployment: request it, and compare its error rate with that before it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

import anyio

from offlocal.audit.read_batch import record_read_batch
from offlocal.context import RequestContext
from offlocal.environments.error_rates import RateCheck, Verdict, check_error_rate
from offlocal.environments.snapshot import find_serving_release
from offlocal.errors import OfflocalError, quoted
from offlocal.guard.errors import map_exception
from offlocal.guard.pipeline import execute_call
from offlocal.guard.request import CallRequest
from offlocal.plugin import Call, Release, each_outcome, together
from offlocal.registry.plugins import Hook
from offlocal.responses.views import present
from offlocal.targets.resolver import Resolver
from offlocal.targets.target import Target
lazy from offlocal.http.probe import ProbeResult, send_probe

_TOOL = "verify_deployment"
MAX_PATHS = 10
_MAX_DOMAINS = 3
_RETRY_DELAY_SECONDS = 0.5
_VERDICT_ORDER: tuple[Verdict, ...] = ("problems_found", "inconclusive", "healthy")
_HOST_PATTERN = re.compile(r"([a-z0-9_-]{1,63}\.)+[a-z][a-z0-9-]{1,62}")
_PATH_PATTERN = re.compile(r"/(?!/)[^\x00-\x1f\x7f\\]*")


@dataclass(frozen=True)
class Verification:
    verdict: Verdict
    reasons: Sequence[str]
    """Why it is not healthy. Not yet masked, like `fields`."""
    fields: dict[str, Any]

    def to_dict(self) -> dict[str, Any]:
        return present(verdict=self.verdict, reason=" ".join(self.reasons), **self.fields)


async def verify_environment(
    context: RequestContext,
    project: str | None,
    environment: str,
    provider: str | None,
    component: str | None,
    branch: str | None,
    paths: Sequence[str],
) -> dict[str, Any]:
    resolver = Resolver(context)
    project_env = resolver.resolve_environment(project, environment)
    targets = resolver.select_targets(project_env, provider, component, Hook.LIST_RELEASES, "deployments")
    paths = _validate_paths(paths)
    async with record_read_batch(context, _TOOL, project_env) as batch:
        verifications = await together(
            *(verify_target(batch.context, target, _TOOL, branch=branch, paths=paths) for target in targets)
        )
        verdict = _select_worst([verification.verdict for verification in verifications])
        batch.summary = f"Verification: {verdict}"
        batch.details = context.redactor.data(present(paths=paths, branch=branch))
    return present(
        project=project_env.project.slug,
        environment=project_env.environment.name,
        verdict=verdict,
        deployments=[
            {"provider": target.name, **verification.to_dict()}
            for target, verification in zip(targets, verifications, strict=True)
        ],
        suggested_next_step="Call diagnose_environment for the cause."
        if verdict == "problems_found"
        else None,
    )


async def verify_target(
    context: RequestContext,
    target: Target,
    tool: str,
    *,
    branch: str | None = None,
    paths: Sequence[str] = (),
    release: Release | None = None,
) -> Verification:
    """With `release`, verify that deployment and no other. The probes are part of one guarded read."""
    request = CallRequest(
        tool=tool,
        handler=lambda call: _verify_release(context, target, call, paths, release),
        arguments=present(verify=release.id if release else None, paths=list(paths), branch=branch),
        branch=branch,
        may_request_approval=False,
    )
    result = await execute_call(context, target, request)
    verification: Verification = result.value or Verification("inconclusive", [result.describe_failure()], {})
    return verification


async def _verify_release(
    context: RequestContext, target: Target, call: Call[Any], paths: Sequence[str], expected: Release | None
) -> Verification:
    plugin = target.plugin
    releases = await plugin.list_releases(call)
    serving = find_serving_release(releases)
    # A preview of another branch, or a deployment that is not promoted, answers only at its own URL.
    is_serving = expected is None or (serving is not None and serving.id == expected.id)
    if (release := serving if is_serving else expected) is None:
        if releases and releases[0].state == "failed":
            return Verification(
                "problems_found", [f"No deployment is serving; the newest is {releases[0].status}."], {}
            )
        return Verification("inconclusive", ["No deployment is serving."], {})

    async def check_rate() -> RateCheck | None:
        has_traffic = is_serving and Hook.READ_TRAFFIC in plugin.hooks
        return await check_error_rate(plugin, call, release, releases) if has_traffic else None

    outcomes: tuple[Any, ...] = await each_outcome(
        _probe_release(context, target, call, release, paths, use_domains=is_serving),
        check_rate(),
    )
    probes, rate_check = (None if isinstance(outcome, Exception) else outcome for outcome in outcomes)
    unread = [
        f"{source}: {map_exception(context, outcome, call.redactor, plugin.name).describe_failure()}"
        for source, outcome in zip(("domains", "error rate"), outcomes, strict=True)
        if isinstance(outcome, Exception)
    ]
    checks = [_assess_probe(probe, is_default_path=not paths) for probe in probes or ()]
    checks += [(rate_check.verdict, rate_check.reason)] if rate_check else []
    checks += [("inconclusive", f"Could not read the {cause}") for cause in unread]
    if probes == []:
        checks.append(("inconclusive", f"{target.name} gave no domain to request."))
    newest = releases[0] if releases and expected is None and releases[0].id != release.id else None
    fields = present(
        deployment_id=release.id,
        commit=release.commit,
        branch=release.branch,
        probes=[
            present(url=probe.url, status=probe.status, latency_ms=probe.latency_ms, error=probe.error)
            for probe in probes or ()
        ],
        error_rate=rate_check and rate_check.rates,
        note=_describe_unserved_release(newest) if newest else None,
    )
    return Verification(
        _select_worst([verdict for verdict, _ in checks]), [reason for _, reason in checks if reason], fields
    )


def _describe_unserved_release(release: Release) -> str:
    description = f"The newest deployment, {release.id}, is {release.state} and is not serving."
    return f"{description} {release.next_step}" if release.next_step else description


async def _probe_release(
    context: RequestContext,
    target: Target,
    call: Call[Any],
    release: Release,
    paths: Sequence[str],
    *,
    use_domains: bool,
) -> list[ProbeResult]:
    domains = (
        await target.plugin.list_domains(call)
        if use_domains and Hook.LIST_DOMAINS in target.plugin.hooks
        else []
    )
    if not domains and release.url:
        domains = [urlsplit(f"//{release.url.removeprefix('https://')}").hostname or ""]
    hosts = [name.lower() for name in domains if _HOST_PATTERN.fullmatch(name.lower())][:_MAX_DOMAINS]
    return (
        list(await together(*(_probe_path(context, hosts, path) for path in paths or ["/"]))) if hosts else []
    )


async def _probe_path(context: RequestContext, hosts: Sequence[str], path: str) -> ProbeResult:
    async def probe_host(host: str) -> ProbeResult:
        origin = context.app.settings.environ.get("OFFLOCAL_PROBE_URL", "").strip() or None
        return await send_probe(
            host, path, origin_override=origin, test_client=context.app.transport.test_client
        )

    host = hosts[0]
    probe = await probe_host(host)
    # An apex domain often only redirects to `www`, which the provider reports as a domain too.
    if probe.redirect_host and probe.redirect_host in hosts:
        probe = await probe_host(host := probe.redirect_host)
    # One failure during a cold start should not cause a rollback.
    if probe.timed_out or (probe.status and probe.status >= 500):
        await anyio.sleep(_RETRY_DELAY_SECONDS)
        probe = await probe_host(host)
    return probe


def _assess_probe(probe: ProbeResult, *, is_default_path: bool) -> tuple[Verdict, str | None]:
    if probe.status is None:
        return "problems_found" if probe.timed_out else "inconclusive", f"{probe.url}: {probe.error}"
    if probe.status < 300:
        return "healthy", None
    answer = f"{probe.url} answers HTTP {probe.status}"
    if probe.redirect_host:
        return "inconclusive", f"{answer}, a redirect to {probe.redirect_host}, which is not followed."
    if probe.status in (401, 403, 407, 429):
        return "inconclusive", f"{answer}, which may be a protection or sign-in page."
    if is_default_path and 400 <= probe.status < 500:
        return "inconclusive", f"{answer}. If it has no page there, pass paths."
    return "problems_found", f"{answer}."


def _select_worst(verdicts: Sequence[Verdict]) -> Verdict:
    return min(verdicts, key=_VERDICT_ORDER.index)


def _validate_paths(paths: Sequence[str]) -> list[str]:
    if len(paths) > MAX_PATHS:
        raise OfflocalError(f"paths takes at most {MAX_PATHS} paths, got {len(paths)}.", "Pass fewer.")
    for path in paths:
        if not _PATH_PATTERN.fullmatch(path):
            raise OfflocalError(
                f"{quoted(path)} is not a path.",
                "Pass a path such as /api/health. The host comes from the provider.",
            )
    return list(dict.fromkeys(paths))
