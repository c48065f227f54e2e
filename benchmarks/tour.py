"""One call of every action in the sandboxes' tours, and of the everyday core tools."""

import json
from collections.abc import Callable, Iterator
from functools import partial

from benchmarks.measurement import time_call
from benchmarks.sample_project import SampleProject
from offlocal.approvals.service import ApprovalService
from offlocal.models.enums import CAPABILITIES
from offlocal.plugin.sandbox import PROJECT, Step
from offlocal.projects import projects, rules
from offlocal.targets.resolver import Resolver

_CORE_STEPS = [
    *map(Step, ("get_project_context", "diagnose_environment", "get_app_logs", "get_latest_deployment_logs")),
    *map(Step, ("read_project_memory", "list_audit_log")),
    *(Step(tool, {"environment": None}) for tool in ("list_environments", "list_provider_mappings")),
    Step("write_project_memory", {"note": "Timed."}),
    Step("check_policy", {"provider": "vercel", "capability": "deploy"}),
    Step("compare_environments", {"environment": None, "base": "staging", "other": "production"}),
    *(
        Step(tool, {"environment": None, "project": None})
        for tool in ("list_projects", "list_policy_rules", "discover_resources")
    ),
    Step("find_actions", {"environment": None, "project": None, "query": "undo the last release"}),
]


def allow_every_action(sample: SampleProject) -> None:
    with sample.admin.transaction() as admin:
        projects.select_project(admin, Resolver(admin).resolve_project(PROJECT))
        for capability in CAPABILITIES:
            rules.add_rule(admin, "allow", {"capability": capability})
            rules.add_rule(admin, "allow", {"capability": capability, "live": True})


def run_tour(sample: SampleProject, call: Callable[..., str]) -> Iterator[tuple[str, float]]:
    """Yield each action's name and milliseconds, right after its call."""
    results = {}
    for step in [
        *_CORE_STEPS,
        *(step for part in sample.fake_providers.parts.values() for step in part.tour),
    ]:
        arguments = {"project": PROJECT, **step.resolve(results)}
        arguments = {name: value for name, value in arguments.items() if value is not None}
        duration_ms, text = time_call(partial(call, step.action, **arguments))
        if (reply := json.loads(text))["status"] == "approval_required":  # Some always need approval.
            yield step.action, duration_ms
            ApprovalService(sample.admin).approve(reply["approval_id"])
            duration_ms, text = time_call(partial(call, step.action, **arguments))
            reply = json.loads(text)
        assert reply["status"] == "ok", reply
        results[step.action] = reply.get("data")
        yield step.action, duration_ms
