"""The decisions that the guard would make, and the rules that cause them."""

from starlette.concurrency import run_in_threadpool
from starlette.responses import Response

from offlocal_console.request import ConsoleRequest
from offlocal_console.routing import Router

router = Router()


@router.get("/policy")
@router.get("/policy/{project}")
async def show_policy(request: ConsoleRequest) -> Response:
    workspace, project = request.workspace, request.find_current_project()
    return request.render_page(
        "policy",
        projects=workspace.projects.list_projects(),
        project=project,
        tables=workspace.policy.predict_decisions(project),
        rules=workspace.policy.list_rules(),
        rule_warnings={},
        environments=workspace.projects.list_environment_names(),
        providers=list(request.installation.plugins),
        tools=workspace.policy.list_action_names(),
    )


@router.get("/rules")
async def show_rules(request: ConsoleRequest) -> Response:
    """Finding warnings evaluates every rule in every environment, so the page loads them afterwards."""
    policy = request.workspace.policy
    rules = policy.list_rules()
    rule_warnings = {rule.id: await run_in_threadpool(policy.find_rule_warning, rule) for rule in rules}
    return request.render_fragment("rules", rules=rules, rule_warnings=rule_warnings)


@router.post("/rules")
async def add_rule(request: ConsoleRequest) -> Response:
    policy = request.workspace.policy
    rule = policy.add_rule(
        request.get_choice("effect", policy.EFFECTS),
        {key: text for key in policy.MATCH_KEYS if (text := request.get_text(key))},
        priority=request.get_integer("priority", 100),
        description=request.get_optional_text("description"),
        expires_at=request.get_optional_text("expires_at"),
        condition=request.get_optional_text("when"),
    )
    warning = policy.find_rule_warning(rule)
    return request.report_success("The rule was added.", warnings=[warning] if warning else [])


@router.post("/rules/{id}/remove")
async def remove_rule(request: ConsoleRequest) -> Response:
    request.workspace.policy.remove_rule(request.path_params["id"])
    return request.report_success("The rule was removed.")
