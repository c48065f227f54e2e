"""Deploy to whichever provider is mapped, and follow the deployment until it ends."""

import re
import time
from collections.abc import Collection
from dataclasses import replace
from functools import partial
from typing import Any

import anyio

from offlocal.audit.read_batch import record_read_batch
from offlocal.context import RequestContext
from offlocal.deployments.verification import verify_target
from offlocal.diagnosis.causes import find_cause_lines
from offlocal.environments.logs import read_logs
from offlocal.errors import OfflocalError, StoreError
from offlocal.guard.actions import ActionCall, CoreArguments, execute_action
from offlocal.guard.pipeline import execute_call, execute_read
from offlocal.guard.request import CallRequest
from offlocal.guard.responses import UNTRUSTED_NOTICE
from offlocal.plugin import Call, LogQuery, Release
from offlocal.projects.config.adoption import refresh_policy
from offlocal.projects.notes import write_note
from offlocal.registry.plugins import Hook
from offlocal.responses import ToolResponse, format_logs
from offlocal.responses.views import present
from offlocal.targets.resolver import Resolver
from offlocal.targets.target import Target
from offlocal.utils.truncation import truncate_text

_TOOL = "deploy"
# The strictest clients abandon a call after a minute. A person at a terminal can wait longer.
_AGENT_TIMEOUT_SECONDS, _PERSON_TIMEOUT_SECONDS = 45, 900
_MAX_POLL_INTERVAL_SECONDS = 30
_BRANCH_TIMEOUT_SECONDS = 10
_COMMIT_REF_PATTERN = re.compile(r"(.+@)?[0-9a-fA-F]{7,40}")
_SCANNED_LOG_LINES, _RETURNED_LOG_LINES = 500, 20


async def deploy_and_wait(
    context: RequestContext,
    project: str | None,
    environment: str,
    provider: str | None,
    component: str | None,
    *,
    ref: str | None,
    wait: bool,
    dry_run: bool,
) -> ToolResponse:
    deadline = time.monotonic() + (
        _AGENT_TIMEOUT_SECONDS if context.has_client_timeout else _PERSON_TIMEOUT_SECONDS
    )
    target = resolve_deploy_target(context, project, environment, provider, component)
    call = await pin_branch(context, target, build_deploy_call(target, project, ref))
    response = await execute_action(context, replace(call, dry_run=dry_run))
    if wait and response["status"] == "ok" and response["executed"]:
        try:
            response |= await follow_deployment(context, target, response["data"], deadline)
        except StoreError as error:
            # The deployment was started, and `executed: false` would invite a repeat.
            response |= _build_follow_warning(context.redactor.text(error.message))
    return response


def build_deploy_call(target: Target, project: str | None, ref: str | None) -> ActionCall:
    """`project` is as the caller gave it, because a change must name its project."""
    tool = target.registry.get_tool(str(target.plugin.spec.deploy_action))
    if ref and "ref" not in tool.parameters.names:
        raise OfflocalError(
            f"{target.plugin.name} cannot deploy a given ref.",
            "Leave ref out to deploy its configured source.",
        )
    return ActionCall(
        tool, present(ref=ref), CoreArguments(**{**target.get_routing(), "project": project}), _TOOL
    )


def get_unpinned_branch(call: ActionCall) -> str | None:
    """The branch that a call of `deploy` names without a commit."""
    ref = call.arguments.get("ref") if call.via == _TOOL else None
    return None if not ref or _COMMIT_REF_PATTERN.fullmatch(ref) else str(ref).removeprefix("refs/heads/")


def find_source_target(context: RequestContext, target: Target) -> Target | None:
    """The repository of the target's component, else the one that the whole environment shares."""
    sources = {
        source.mapping.component: source
        for source in Resolver(context).list_targets(target.project_env)
        if Hook.READ_BRANCH_HEAD in source.plugin.hooks
    }
    return sources.get(target.mapping.component) or sources.get(None)


async def pin_branch(context: RequestContext, target: Target, call: ActionCall) -> ActionCall:
    """Replace a bare branch with `branch@SHA`, so that a later push is not deployed under this approval.

    If the head cannot be read, the call stays as it is, and the provider's preview says what it deploys.
    """
    if not (branch := get_unpinned_branch(call)) or not (source := find_source_target(context, target)):
        return call
    handler = partial(source.plugin.read_branch_head, branch=branch)
    result = await execute_read(context, source, _TOOL, handler, timeout_seconds=_BRANCH_TIMEOUT_SECONDS)
    return replace(call, arguments={"ref": f"{branch}@{result.value}"}) if result.status == "ok" else call


def resolve_deploy_target(
    context: RequestContext,
    project: str | None,
    environment: str,
    provider: str | None,
    component: str | None,
) -> Target:
    resolver = Resolver(context)
    project_env = resolver.resolve_environment(project, environment, allow_local=True)
    candidates = resolver.select_targets(project_env, provider, component, Hook.LIST_RELEASES, "deployments")
    targets = [target for target in candidates if target.plugin.spec.deploy_action]
    if len(targets) != 1:
        raise OfflocalError(
            f"{len(targets)} mappings in {project_env} can deploy.",
            f"Pass provider and component, out of: {', '.join(target.name for target in targets)}.",
        )
    return targets[0]


async def follow_deployment(
    context: RequestContext,
    target: Target,
    data: dict[str, Any],
    deadline: float,
    polled_states: Collection[str] = ("pending",),
) -> dict[str, Any]:
    """Poll while its state is in `polled_states`. Return the response fields that say how it ended."""
    if not (release_id := data.get("deployment_id")):
        return _build_follow_warning("The provider gave no id.")
    async with record_read_batch(context, _TOOL, target.project_env) as batch:
        fields = await _follow_release(batch.context, target, release_id, deadline, polled_states)
        data = fields.get("data", {})
        outcome = ", ".join(filter(None, [data.get("state"), data.get("verification", {}).get("verdict")]))
        batch.summary = f"Followed the {target.name} deployment {release_id}: {outcome or 'unknown'}"
    return fields


async def _follow_release(
    context: RequestContext,
    target: Target,
    release_id: str,
    deadline: float,
    polled_states: Collection[str],
) -> dict[str, Any]:
    request = CallRequest(
        tool=_TOOL,
        handler=lambda call: _poll_release(context, target, call, release_id, deadline, polled_states),
        arguments={"wait_for": release_id},
        may_request_approval=False,
    )
    result = await execute_call(context, target, request)
    if result.status != "ok":
        return _build_follow_warning(result.describe_failure())
    # The wait can take minutes, so the reads that follow it need the current rules.
    context = await refresh_policy(context)
    try:
        target = target.reload(context.load_catalog())
    except OfflocalError:
        return _build_follow_warning(f"The {target.name} mapping changed during the wait.")
    release: Release = result.value
    fields = {
        name: getattr(release, name) for name in ("state", "status", "url", "commit", "branch", "created_at")
    }
    data = context.redactor.data(present(deployment_id=release.id, **fields))
    match release.state:
        case "ready":
            return await _report_verification(context, target, release, data)
        case "pending":
            next_step = "It is still running; do not deploy again. Look with get_latest_deployment_logs."
            return {"data": data, "suggested_next_step": next_step}
        case "staged":
            next_step = context.redactor.text(release.next_step or "Promote it to make it live.")
            warning = "It was built but is not live: the previous deployment still serves the traffic."
            return {"data": data | {"live": False}, "warning": warning, "suggested_next_step": next_step}
    return await _report_failure(context, target, data)


def _build_follow_warning(cause: str) -> dict[str, Any]:
    return {"warning": f"It was started but could not be followed. {truncate_text(cause, 300)}"}


async def _report_verification(
    context: RequestContext, target: Target, release: Release, data: dict[str, Any]
) -> dict[str, Any]:
    verification = await verify_target(context, target, _TOOL, release=release)
    fields = context.redactor.data(verification.to_dict())
    reason = truncate_text(fields.get("reason", ""), 500)
    data = data | {
        "verification": {name: fields[name] for name in ("verdict", "probes", "error_rate") if name in fields}
    }
    if verification.verdict == "problems_found":
        return {
            "status": "error",
            "error": f"The {target.name} deployment {data['deployment_id']} is not healthy. {reason}",
            "suggested_next_step": "Call diagnose_environment.",
            "data": data,
        }
    return {"data": data, **present(warning=reason and f"It is ready, but could not be verified. {reason}")}


async def _poll_release(
    context: RequestContext,
    target: Target,
    call: Call[Any],
    release_id: str,
    deadline: float,
    polled_states: Collection[str],
) -> Release:
    interval, start_time = target.plugin.spec.poll_seconds, time.monotonic()
    while True:
        call.memo.clear()
        release = (await target.plugin.list_releases(call, release_id))[0]
        if release.state not in polled_states or time.monotonic() + interval > deadline:
            return release
        if context.report_progress:
            message = call.redactor.text(f"{release.id}: {release.status}")
            await context.report_progress(time.monotonic() - start_time, None, message)
        await anyio.sleep(interval)
        interval = min(interval * 1.3, _MAX_POLL_INTERVAL_SECONDS)


async def _report_failure(context: RequestContext, target: Target, data: dict[str, Any]) -> dict[str, Any]:
    message = f"The {target.name} deployment {data['deployment_id']} ended as {data['status']}."
    lines, cause_lines = [], []
    if Hook.READ_LOGS in target.plugin.hooks:
        query = LogQuery(deployment_id=data["deployment_id"], limit=_SCANNED_LOG_LINES)
        result = await read_logs(context, target, _TOOL, query)
        if result.status == "ok":
            max_bytes = min(3000, context.app.settings.max_result_bytes // 2)
            logs = replace(result.value, query=replace(query, limit=_RETURNED_LOG_LINES))
            lines = format_logs(logs, context.redactor, max_bytes)[0]["logs"]
            cause_lines = find_cause_lines(context.redactor.lines([line.message for line in logs.lines]))
    note = (
        f'{message} Its log, which outsiders can write, says: "{truncate_text(cause_lines[0], 200)}"'
        if cause_lines
        else message
    )
    await context.run_write(
        write_note,
        context,
        target.project_env.project,
        target.environment.name,
        note,
        ["deploy", "failed"],
        author="offlocal",
    )
    return {
        "status": "error",
        "error": message,
        "suggested_next_step": "Call diagnose_environment.",
        "untrusted": UNTRUSTED_NOTICE,
        "data": {**data, **present(cause=[truncate_text(line, 200) for line in cause_lines]), "logs": lines},
    }
