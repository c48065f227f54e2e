"""The plan for a new deployment, shared by all deployment sources."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

from offlocal.plugin import OfflocalError, Plan, ProviderError, present, together
from offlocal_vercel.deployment import Deployment
from offlocal_vercel.errors import MissingFilesError
from offlocal_vercel.history import read_production_history
from offlocal_vercel.queries import read_page
from offlocal_vercel.resource import Json, VercelCall
from offlocal_vercel.scope import Scope
from offlocal_vercel.targets import (
    PRODUCTION,
    Target,
    find_project,
    get_impact,
    get_write_target,
    read_project,
)

ROLLED_BACK_NOTE = "This was rolled back in production. Deploying it undoes that rollback."
_STAGED_NOTE = (
    "It will be staged, not live: Vercel does not assign the production domains automatically, as after "
    "a rollback. Once it is built, call promote_vercel_deployment."
)
_FRAMEWORK_NOTE = "If Vercel detects a framework other than the configured one, it builds without asking."


@dataclass(frozen=True)
class Source:
    """What a deployment is built from."""

    description: str
    request: Json
    preview: Json
    _: KW_ONLY
    notes: Sequence[str] = ()
    may_go_live: str | None = None
    """Why Vercel may make this a production deployment although none is asked for."""
    commit: str | None = None
    fingerprint: Any = None
    needs_approval: str | None = None
    upload: Callable[[list[str]], Awaitable[None]] | None = None
    """Sends the files with these digests."""


async def get_deploy_target(call: VercelCall) -> Target:
    target = await get_write_target(call)
    if target.id == "development":
        raise OfflocalError(
            "Vercel's development target holds only variables, and no deployments.",
            "Use an environment that is mapped to preview, production or a custom environment.",
        )
    return target


async def get_first_deployment_warning(call: VercelCall) -> str | None:
    deployments, _ = await read_page(call, Scope())
    if any(deployment.status != "DELETED" for deployment in deployments):
        return None
    await call.once(read_project)  # Deploying to a project that does not exist could create it.
    return "This is the project's first deployment, which Vercel makes production."


async def plan_deployment(call: VercelCall, source: Source) -> Plan:
    project, target = await together(find_project(call), get_deploy_target(call))
    # A preview is asked for by leaving the target out. Without the id, a name could create a project.
    body = present(
        name=project["name"],
        project=project["id"],
        target="production" if target == PRODUCTION else None,
        customEnvironmentSlugOrId=target.id if target.is_custom else None,
        **source.request,
    )
    may_be_production = target.is_production or bool(source.may_go_live)
    traffic_note = _get_traffic_note(project) if target.is_production else source.may_go_live
    preview, notes = {"vercel_project": project["name"], "target": target.name}, list(source.notes)
    is_rolled_back = False
    if may_be_production:
        history = await call.once(read_production_history)
        preview |= present(replaces=history.serving and history.serving.id)
        is_rolled_back = (
            history.is_rolled_back_commit(source.commit)
            or body.get("deploymentId") in history.rolled_back_ids
        )
    if is_rolled_back:
        preview["rolled_back"] = True
        notes.insert(0, ROLLED_BACK_NOTE)

    async def perform() -> Json:
        deployment = Deployment.from_json(await _create_deployment(call, body, source))
        if deployment.target == PRODUCTION and not may_be_production:
            raise await _cancel_unexpected_production(call, deployment, target)
        staging_notes = [_STAGED_NOTE] if traffic_note == _STAGED_NOTE else []
        return {"project": project["name"], **deployment.to_json(), **present(notes=[*staging_notes, *notes])}

    description = f"{source.description} (rolled back earlier)" if is_rolled_back else source.description
    return Plan(
        f"Deploy {description} to Vercel {target.name}",
        perform,
        preview=preview | source.preview,
        facts=present(branch=source.preview.get("branch") or source.preview.get("ref")),
        side_effects=[*filter(None, [traffic_note]), *notes, _FRAMEWORK_NOTE],
        content={
            "request": body,
            "fingerprint": source.fingerprint,
            "production": may_be_production,
            "rolled_back": is_rolled_back,
        },
        needs_approval=source.needs_approval,
        waivable=True,
        check_with="Call get_vercel_deployments and look for a new deployment.",
        **await get_impact(call, [target, PRODUCTION] if source.may_go_live else [target]),
    )


def _get_traffic_note(project: Json) -> str:
    switch = project.get("lastAliasRequest") or {}
    is_rolled_back = (switch.get("type"), switch.get("jobStatus")) == ("rollback", "succeeded")
    is_automatic = project.get("autoAssignCustomDomains", not is_rolled_back)
    return "It takes over production traffic once built." if is_automatic else _STAGED_NOTE


async def _create_deployment(call: VercelCall, body: Json, source: Source) -> Any:
    # Without forceNew, Vercel may answer with an earlier build, which has the old variables.
    params = {"forceNew": 1, "skipAutoDetectionConfirmation": 1}

    def send_request() -> Awaitable[Any]:
        return call.http.post("/v13/deployments", params=params, json=body)

    try:
        return await send_request()
    except MissingFilesError as missing:
        if source.upload is None:
            raise
        await source.upload(missing.digests)
    return await send_request()


async def _cancel_unexpected_production(
    call: VercelCall, deployment: Deployment, expected: Target
) -> OfflocalError:
    """No production deployment was authorized, so it is cancelled before it can take traffic."""
    message = f"Vercel made {deployment.id} a production deployment, although {expected.name} was asked for."
    try:
        await call.http.patch("/v12/deployments/{}/cancel", deployment.id)
    except ProviderError as error:
        return OfflocalError(
            f"{message} Cancelling it failed: {error.message}",
            "Tell a person now: production may need rollback_vercel_deployment.",
        )
    return OfflocalError(f"{message} It was cancelled.", "Check the project's production branch in Vercel.")
