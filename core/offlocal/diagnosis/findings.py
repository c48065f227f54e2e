"""Present a problem as a finding: its evidence, the fix in words, and a call that works as given."""

from collections.abc import Mapping
from typing import Any

from offlocal.context import RequestContext
from offlocal.diagnosis.drift import find_reference_environment
from offlocal.diagnosis.problem import Problem, strip_count
from offlocal.diagnosis.releases import find_previous_release
from offlocal.responses.views import present
from offlocal.targets.target import Target
from offlocal.utils.times import iso
from offlocal.utils.truncation import truncate_text

_MAX_SYMPTOMS = 3


def format_finding(
    context: RequestContext, problem: Problem, branch: str | None, *, is_first: bool
) -> dict[str, Any]:
    max_lines, max_length = (7, 300) if is_first else (3, 200)
    target = problem.snapshot.target
    next_call = _build_call(context, target, *_select_action(problem), branch)
    fix = context.redactor.text(" ".join(filter(None, [problem.fix, problem.prerequisite])))
    if problem.prerequisite:
        next_call["prerequisite"] = problem.prerequisite
    began_with, rollback_call = None, None
    if (origin := find_release_origin(problem)) and origin.release:
        release, deployer = origin.release, origin.snapshot.target
        began_with = present(provider=deployer.name, deployment=release.id, commit=(release.commit or "")[:7])
        last_good = find_previous_release(origin.snapshot, release)
        action = deployer.plugin.spec.rollback_action
        # Providers roll back production only. Elsewhere the fix is the next commit.
        if last_good and action and deployer.environment.kind == "production" and not branch:
            rollback_call = _build_call(context, deployer, action, {"deployment_id": last_good.id}, None)
            fix += f" It began with a deployment: rolling {deployer.name} back to {last_good.id} may end it."
    if rollback_call and origin is problem and problem.kind != "missing_variable":
        next_call, rollback_call = rollback_call, None
    return {
        "kind": problem.kind,
        "provider": target.name,
        "title": truncate_text(problem.title, 240),
        "evidence": [truncate_text(line, max_length) for line in problem.evidence[:max_lines]],
        **present(
            signature=problem.signature.name if problem.signature else None,
            started_at=f"{iso(problem.onset * 1000)[:19]}Z" if problem.onset else None,
            began_with=began_with,
            symptoms=[
                truncate_text(line, max_length)
                for index, symptom in enumerate(problem.symptoms[:_MAX_SYMPTOMS])
                for line in _summarize_problem(symptom, problem, 2 if is_first and index < 2 else 1)
            ],
            related=[
                truncate_text(f"{other.snapshot.target.name}: {other.title}", 200)
                for other in problem.related[: 2 if is_first else 0]
            ],
        ),
        "fix": fix,
        "next_call": next_call,
        **present(rollback_call=rollback_call),
    }


def find_release_origin(problem: Problem) -> Problem | None:
    """`problem` or its symptom, if that began with a deployment."""
    return next((member for member in (problem, *problem.symptoms) if member.release), None)


def _summarize_problem(symptom: Problem, cause: Problem, max_lines: int) -> list[str]:
    quoted = {strip_count(line) for line in cause.evidence}
    lines = [line for line in symptom.evidence if strip_count(line) not in quoted]
    if symptom.kind != "errors_in_logs":
        lines.insert(0, symptom.title)
    return [f"{symptom.snapshot.target.name}: {line}" for line in list(dict.fromkeys(lines))[:max_lines]]


def _select_action(problem: Problem) -> tuple[str, Mapping[str, Any]]:
    """A signature's tool, unless the provider named a call or the signature only suggests more logs."""
    tool = problem.signature.next_tool if problem.signature and not problem.is_state else "get_app_logs"
    if tool == "compare_environments":
        target = problem.snapshot.target
        if other := find_reference_environment(target.catalog, target.project_env):
            return tool, {"base": target.environment.name, "other": other.environment.name}
    elif tool != "get_app_logs":
        return tool, {}
    return problem.next_action, problem.next_arguments


def _build_call(
    context: RequestContext, target: Target, name: str, arguments: Mapping[str, Any], branch: str | None
) -> dict[str, Any]:
    tool, routing = context.app.registry.get_tool(name), target.get_routing()
    arguments = dict(arguments)
    if branch and "branch" in tool.parameters.names:
        arguments.setdefault("branch", branch)
    if tool.plugin is None:
        routing = {key: value for key, value in routing.items() if key in tool.parameters.names}
    elif not tool.action.listed or context.app.settings.tools == "minimal":
        if component := routing.pop("component", None):
            arguments["component"] = component
        name, arguments = "perform_action", {"action": name, "arguments": arguments}
    return {"tool": name, "arguments": {**routing, **arguments}}
