"""A fake Vercel API that serves the sample project."""

from offlocal.plugin.sandbox import Fault, Results, SandboxPart, Scene, Step
from offlocal_vercel.resource import Json
from offlocal_vercel.sandbox.api import TOKEN, build_application
from offlocal_vercel.sandbox.state import NAME, PROJECT_ID, SLOW_BRANCH, TEAM, State


def _select_listed_deployment(results: Results) -> Json:
    return {"deployment_id": results["get_vercel_deployments"]["deployments"][0]["deployment_id"]}


def _select_created_deployment(results: Results) -> Json:
    return {"deployment_id": results["create_vercel_deployment"]["deployment_id"]}


def _select_rolled_back_deployment(results: Results) -> Json:
    return {"deployment_id": results["rollback_vercel_deployment"]["replaces"]}


_TOUR = [
    Step("get_vercel_project_context"),
    Step("get_vercel_deployments"),
    Step("list_vercel_deployments", {"state": "READY", "limit": 1}, "production"),
    Step("get_vercel_deployment_status", _select_listed_deployment),
    Step("get_vercel_deployment_logs", _select_listed_deployment),
    Step("get_vercel_logs"),
    Step("get_vercel_runtime_logs", {"seconds": 1}),
    Step("get_vercel_request_counts"),
    Step("list_vercel_domains"),
    Step("set_vercel_env_var", {"key": "EXPORT_FORMAT", "value": "comma-separated"}),
    Step("list_vercel_env_vars"),
    Step("delete_vercel_env_var", {"key": "EXPORT_FORMAT"}),
    Step("create_vercel_deployment", {"ref": SLOW_BRANCH}),
    Step("cancel_vercel_deployment", _select_created_deployment),
    Step("upload_vercel_deployment"),
    Step("rollback_vercel_deployment", environment="production"),
    Step("promote_vercel_deployment", _select_rolled_back_deployment, "production"),
    Step("unpause_vercel_project", environment="production"),
]
_SCENES = [
    Scene(20, "Read the log of staging's failed deployment", Step("get_vercel_logs")),
    Scene(
        30,
        "Set DATABASE_URL in staging",
        Step("set_vercel_env_var", {"key": "DATABASE_URL", "value": "postgres://db.example.com/staging"}),
    ),
    Scene(35, "Redeploy staging", Step("create_vercel_deployment")),
    Scene(
        70,
        "A production deploy waits for a person",
        Step("create_vercel_deployment", environment="production"),
        expect="approval_required",
    ),
]


def build_sandbox_part() -> SandboxPart:
    state, resource = State(), {"projectId": PROJECT_ID, "projectName": NAME, "teamId": TEAM}
    return SandboxPart(
        build_application(state),
        credentials={"VERCEL_TOKEN": TOKEN},
        mappings={"staging": resource, "production": resource},
        tour=_TOUR,
        faults={
            "missing_variable": Fault(state.remove_database_url, "missing_variable", in_demo=True),
            "build_failed": Fault(state.break_build, "build_failed"),
        },
        scenes=_SCENES,
        state=state,
    )
