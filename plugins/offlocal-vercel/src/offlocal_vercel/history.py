"""An environment's recent deployments: which one serves traffic, and which were rolled back."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from offlocal.plugin import OfflocalError, present, together
from offlocal_vercel.deployment import Deployment
from offlocal_vercel.queries import MAX_PAGE_SIZE, read_deployment, read_page
from offlocal_vercel.resource import Json, VercelCall
from offlocal_vercel.scope import Scope, get_read_scope
from offlocal_vercel.targets import PREVIEW, PRODUCTION, find_project, format_target

_MAX_BRANCHES_SHOWN = 10


@dataclass(frozen=True)
class History:
    scope: Scope
    deployments: Sequence[Deployment]
    """Newest first. Always includes `serving`."""
    serving: Deployment | None = None
    rolled_back_ids: frozenset[str] = frozenset()
    other_branches: Sequence[str] = ()
    """If no branch was specified and previews of several exist, the branches that were left out."""
    switched_at: float | None = None
    """When the last promotion or rollback was requested, if it succeeded."""
    rolled_back_at: float | None = None
    """Equals `switched_at` if that was a rollback to `serving`."""

    @property
    def active(self) -> list[Deployment]:
        """Excludes rolled-back and cancelled deployments. Vercel reports a skipped build as cancelled."""
        return [
            deployment
            for deployment in self.deployments
            if deployment.state != "gone" and deployment.id not in self.rolled_back_ids
        ]

    @property
    def is_rolled_back(self) -> bool:
        return bool(self.rolled_back_ids)

    def is_serving(self, deployment: Deployment) -> bool:
        return self.serving is not None and self.serving.id == deployment.id

    def is_rolled_back_commit(self, commit: str | None) -> bool:
        commits = {item.commit for item in self.deployments if item.id in self.rolled_back_ids}
        return commit in commits - {None, self.serving and self.serving.commit}

    def format_branches(self) -> str:
        branches = [self.scope.branch or "(no branch)", *self.other_branches]
        omitted_count = len(branches) - _MAX_BRANCHES_SHOWN
        suffix = f" and {omitted_count} more" if omitted_count > 0 else ""
        return ", ".join(branches[:_MAX_BRANCHES_SHOWN]) + suffix

    def get_branch_limitation(self) -> str | None:
        if not self.other_branches:
            return None
        return (
            f"No branch is set for this environment, so this shows only {self.scope.branch or 'uploads'}, "
            f"which has the newest preview. Branches with previews: {self.format_branches()}. "
            "Set `branch` in the Vercel mapping to choose one."
        )

    def get_traffic_fields(self, deployment: Deployment) -> Json:
        return present(
            serving=self.is_serving(deployment) or None,
            rolled_back=deployment.id in self.rolled_back_ids or None,
        )


async def read_visible_history(call: VercelCall) -> History:
    return await read_history(call, await get_read_scope(call))


async def read_production_history(call: VercelCall) -> History:
    project, (deployments, _) = await together(
        find_project(call), read_page(call, Scope(PRODUCTION), MAX_PAGE_SIZE)
    )
    serving_id = _get_serving_id(project, deployments)
    serving = next((deployment for deployment in deployments if deployment.id == serving_id), None)
    if serving_id and not serving:
        serving = await read_deployment(call, serving_id, PRODUCTION)
        deployments.append(serving)
    rolled_back_ids = _find_rolled_back_ids(project, deployments, serving) if serving else frozenset()
    switch = _get_completed_switch(project)
    is_rollback = switch.get("type") == "rollback" and switch.get("toDeploymentId") == serving_id
    return History(
        Scope(PRODUCTION),
        deployments,
        serving,
        rolled_back_ids,
        switched_at=switch.get("requestedAt"),
        rolled_back_at=switch.get("requestedAt") if is_rollback else None,
    )


async def read_history(call: VercelCall, scope: Scope) -> History:
    if scope.target == PRODUCTION:
        return _filter_history(await call.once(read_production_history), scope)
    deployments, cursor = await read_page(call, scope, MAX_PAGE_SIZE)
    if cursor and not deployments:
        raise OfflocalError(
            f"None of the project's newest deployments is in the {format_target(scope.target)} target.",
            "Page further back with list_vercel_deployments, and pass a deployment_id.",
        )
    history = History(scope, deployments)
    if not (newest := next(iter(history.active), None)):
        return history
    if newest.target == PRODUCTION:
        production = await call.once(read_production_history)
        return _filter_history(production, replace(scope, target=PRODUCTION))
    history = _filter_history(history, replace(scope, target=newest.target))
    if newest.target == PREVIEW and not scope.branch:
        history = _select_branch(history, newest.branch)
    return await _add_serving_preview(call, history, cursor)


def _filter_history(history: History, scope: Scope) -> History:
    serving = history.serving if history.serving and scope.matches(history.serving) else None
    deployments = list(filter(scope.matches, history.deployments))
    return replace(history, scope=scope, deployments=deployments, serving=serving)


def _select_branch(history: History, branch: str | None) -> History:
    """Each branch has its own preview domain, so one history never mixes branches."""
    branches = dict.fromkeys(deployment.branch for deployment in history.active)
    return History(
        replace(history.scope, branch=branch),
        [deployment for deployment in history.deployments if deployment.branch == branch],
        other_branches=[name or "(no branch)" for name in branches if name != branch],
    )


async def _add_serving_preview(call: VercelCall, history: History, cursor: str | None) -> History:
    """Outside production, the domains point at the newest ready deployment."""
    serving = next((item for item in history.deployments if item.state == "ready"), None)
    if serving or not cursor:
        return replace(history, serving=serving)
    older, _ = await read_page(call, history.scope, cursor=cursor, state="READY")
    if history.scope.target == PREVIEW:
        older = [deployment for deployment in older if deployment.branch == history.scope.branch]
    serving = next((deployment for deployment in older if deployment.state == "ready"), None)
    return replace(history, deployments=[*history.deployments, *filter(None, [serving])], serving=serving)


def _get_completed_switch(project: Json) -> Json:
    """The last promotion or rollback, if it succeeded."""
    switch: Json = project.get("lastAliasRequest") or {}
    return switch if switch.get("jobStatus") == "succeeded" else {}


def _get_serving_id(project: Json, deployments: list[Deployment]) -> str | None:
    switch = _get_completed_switch(project)
    reported = (project.get("targets") or {}).get("production") or {}
    # The API description does not promise that `targets.production` is built, live, or follows a rollback.
    is_live = reported.get("readyState", "READY") == "READY" and reported.get("readySubstate") not in (
        "STAGED",
        "ROLLING",
    )
    was_replaced = (
        switch.get("type") == "rollback" and (reported.get("createdAt") or 0) <= switch["requestedAt"]
    )
    if reported.get("id") and is_live and not was_replaced:
        return str(reported["id"])
    changes = [(item.created_at or 0, item.id) for item in deployments if item.state == "ready"][:1]
    if switch:
        changes.append((switch["requestedAt"], switch["toDeploymentId"]))
    return max(reversed(changes), key=lambda change: change[0])[1] if changes else None


def _find_rolled_back_ids(
    project: Json, deployments: list[Deployment], serving: Deployment
) -> frozenset[str]:
    """Vercel records only the last switch, so earlier rollbacks are derived from the deployment order."""
    served = [item for item in deployments if item.state == "ready" or item.id == serving.id]
    ids = [deployment.id for deployment in served]
    serving_index = ids.index(serving.id)
    # Rebuilding the restored commit makes a newer deployment, but the rollback still applies.
    first_build_index = max(
        (index for index, item in enumerate(served) if item.commit and item.commit == serving.commit),
        default=serving_index,
    )
    superseded = [item.id for item in served[:first_build_index] if item.commit != serving.commit]
    switch = _get_completed_switch(project)
    replaced = [switch.get("fromDeploymentId")] if switch.get("type") == "rollback" else []
    return frozenset(filter(None, [*ids[:serving_index], *superseded, *replaced])) - {serving.id}
