"""A fake Railway API, for the demo and for tests."""

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Route

from offlocal.plugin.sandbox import Fault, SandboxPart, Scene, Step
from offlocal_railway.sandbox.executor import execute_query
from offlocal_railway.sandbox.resolvers import Resolvers
from offlocal_railway.sandbox.state import (
    ACCOUNT_TOKEN,
    API,
    PRODUCTION,
    PROJECT_ID,
    SLOW_COMMIT,
    STAGING,
    State,
)

_TOUR = [
    Step("get_railway_project_context"),
    Step("list_railway_services"),
    Step("list_railway_domains", environment="production"),
    Step("get_railway_deployments", {"limit": 1}),
    Step(
        "list_railway_deployments",
        lambda results: {"cursor": results["get_railway_deployments"]["next_cursor"]},
    ),
    Step("get_railway_logs"),
    Step("get_railway_build_logs"),
    Step("get_railway_http_logs"),
    Step("get_railway_request_counts"),
    Step("get_railway_usage"),
    Step("get_railway_deployment_steps"),
    Step("set_railway_env_var", {"key": "GREETING", "value": "hello-from-the-tour", "skip_deploys": True}),
    Step("list_railway_env_vars"),
    Step("delete_railway_env_var", {"key": "GREETING"}),
    Step("create_railway_deployment"),
    Step("deploy_railway_commit", {"commit_sha": SLOW_COMMIT}),
    Step(
        "cancel_railway_deployment",
        lambda results: {"deployment_id": results["deploy_railway_commit"]["deployment_id"]},
    ),
    Step("deploy_railway_latest_commit"),
    Step("restart_railway_deployment"),
    Step("rollback_railway_deployment"),
]


def build_sandbox_part() -> SandboxPart:
    state = State()

    async def handle_graphql(request: Request) -> JSONResponse:
        body = await request.json()
        return JSONResponse(
            execute_query(Resolvers(state, request.headers), body["query"], body.get("variables"))
        )

    return SandboxPart(
        Starlette(routes=[Route("/graphql/v2", handle_graphql, methods=["POST"])]),
        credentials={"RAILWAY_TOKEN": ACCOUNT_TOKEN},
        mappings={
            name: {"projectId": PROJECT_ID, "environmentId": environment, "serviceId": API}
            for name, environment in (("staging", STAGING), ("production", PRODUCTION))
        },
        tour=_TOUR,
        faults={
            "crash_loop": Fault(lambda: state.push_commit("CRASHED"), "crash_loop"),
            "build_failed": Fault(lambda: state.push_commit("FAILED"), "build_failed"),
        },
        scenes=[Scene(25, "The API behind it, on Railway", Step("get_railway_deployments", {"limit": 2}))],
        state=state,
    )
