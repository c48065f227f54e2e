"""Read the mapped service's deployments."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from offlocal.plugin import Cursor, Limit, OutOfScope, Release, iso, quoted, together
from offlocal_railway.api import PAGE_INFO, get_next_cursor, get_nodes, run_query
from offlocal_railway.declaration import Json, RailwayCall, omit_none, provider
from offlocal_railway.errors import QueryError
from offlocal_railway.target import Target, query_target, resolve_target

SERVING_STATUSES = ("SUCCESS", "SLEEPING")
STARTED_STATUSES = (*SERVING_STATUSES, "CRASHED")
HELD_STATUSES = ("NEEDS_APPROVAL", "WAITING", "SKIPPED")
"""Railway has not built these: they wait for approval or for CI, or were skipped."""
PENDING_STATUSES = ("NEEDS_APPROVAL", "WAITING", "QUEUED", "INITIALIZING", "BUILDING", "DEPLOYING")
COMMIT_PATTERN = r"^[0-9a-f]{7,40}$"
_RELEASE_STATES: dict[str, Literal["ready", "failed", "gone"]] = {
    **dict.fromkeys(SERVING_STATUSES, "ready"),
    **dict.fromkeys(("FAILED", "CRASHED"), "failed"),
    **dict.fromkeys(("SKIPPED", "REMOVING", "REMOVED"), "gone"),
}

_DEPLOYMENT_FRAGMENT = """fragment Fields on Deployment {
  id projectId environmentId serviceId status createdAt staticUrl url meta
  «canRedeploy canRollback instances { status }»
}"""
_DEPLOYMENT_QUERY = (
    f"query Deployment($id: String!) {{ deployment(id: $id) {{ ...Fields }} }} {_DEPLOYMENT_FRAGMENT}"
)
_HISTORY_QUERY = f"""query Deployments(
  $projectId: String!, $environmentId: String!, $serviceId: String!, $first: Int!, $after: String
) {{
  deployments(
    input: {{projectId: $projectId, environmentId: $environmentId, serviceId: $serviceId}}
    first: $first, after: $after
  ) {{ edges {{ node {{ ...Fields }} }} «{PAGE_INFO}» }}
  «serviceInstance(environmentId: $environmentId, serviceId: $serviceId) {{
    source {{ repo image }}
    activeDeployments {{ ...Fields }}
  }}»
}} {_DEPLOYMENT_FRAGMENT}"""


@dataclass(frozen=True)
class Deployment:
    id: str
    status: str
    created_at: str
    url: str | None
    commit: str | None
    branch: str | None
    can_redeploy: bool | None
    can_roll_back: bool | None
    """None if the response omits the field."""
    is_crashing: bool

    @classmethod
    def from_node(cls, node: Json) -> Deployment:
        # `meta` is untyped and holds the service's whole configuration, so only two keys are read.
        meta = node["meta"] if isinstance(node.get("meta"), dict) else {}
        commit, branch = meta.get("commitHash"), meta.get("branch")
        host = node.get("staticUrl") or node.get("url")
        status = node.get("status") or "UNKNOWN"
        replica_statuses = (
            {instance.get("status") for instance in node.get("instances") or []}
            if status in SERVING_STATUSES
            else set()
        )
        return cls(
            id=node["id"],
            status=status,
            created_at=iso(node["createdAt"]) if node.get("createdAt") else "",
            url=(host if "://" in host else f"https://{host}") if host else None,
            commit=commit if isinstance(commit, str) and re.fullmatch(COMMIT_PATTERN, commit) else None,
            branch=branch if isinstance(branch, str) else None,
            can_redeploy=node.get("canRedeploy"),
            can_roll_back=node.get("canRollback"),
            is_crashing=status == "CRASHED" or bool(replica_statuses & {"CRASHED", "RESTARTING"}),
        )

    @property
    def has_started(self) -> bool:
        return self.status in (*STARTED_STATUSES, "REMOVING", "REMOVED")

    def has_commit(self, commit: str | None) -> bool:
        """Either SHA may be abbreviated."""
        return bool(
            self.commit and commit and (self.commit.startswith(commit) or commit.startswith(self.commit))
        )

    def summarize(self) -> Json:
        return omit_none(
            id=self.id,
            status=self.status,
            created_at=self.created_at or None,
            commit=self.commit,
            branch=self.branch,
        )

    def to_release(self, history: DeploymentHistory | None) -> Release:
        return Release(
            id=self.id,
            state=_RELEASE_STATES.get(self.status, "pending"),
            status=self.status,
            url=self.url,
            commit=self.commit,
            created_at=self.created_at or None,
            branch=self.branch,
            serving=history.is_serving(self) if history else None,
            rolled_back=history is not None and self.id in history.rolled_back_ids,
        )


@dataclass(frozen=True)
class DeploymentHistory:
    target: Target
    deployments: list[Deployment]
    """Newest first."""
    running: Deployment | None
    """The one that serves traffic, or did until it crashed. It need not be the newest."""
    source: Json
    lacks_repository: bool
    """True only if Railway returned the service's source and it has no repository."""
    next_cursor: str | None

    def is_serving(self, deployment: Deployment) -> bool:
        return (
            self.running is not None
            and self.running.id == deployment.id
            and deployment.status in SERVING_STATUSES
        )

    @cached_property
    def rolled_back_ids(self) -> set[str]:
        """Deployments that were replaced by a return to an earlier commit or deployment.

        Railway's schema does not record rollbacks, so they are inferred from the order of commits.
        """
        timeline = [deployment for deployment in reversed(self.deployments) if deployment.has_started]
        ids: set[str] = set()
        last_index_by_commit: dict[str, int] = {}
        for index, deployment in enumerate(timeline):
            if deployment.commit and deployment.status in (*SERVING_STATUSES, "REMOVED"):
                start_index = last_index_by_commit.get(deployment.commit, index) + 1
                ids.update(replaced.id for replaced in timeline[start_index:index])
                last_index_by_commit[deployment.commit] = index
            is_newer = self.running is not None and deployment.created_at > self.running.created_at
            if is_newer and deployment.status == "REMOVED":
                ids.add(deployment.id)
        return ids - {self.running.id} if self.running else ids

    def is_rolled_back(self, commit: str | None) -> bool:
        """Whether the last deployment of `commit` that started was rolled back."""
        if self.running and self.running.has_commit(commit):
            return False
        matches = (
            deployment
            for deployment in self.deployments
            if deployment.has_started and deployment.has_commit(commit)
        )
        return (latest := next(matches, None)) is not None and latest.id in self.rolled_back_ids

    def find_last_new_commit(self) -> str | None:
        """Commits are ordered by their first deployment, so a redeploy does not change the result."""
        commits = dict.fromkeys(
            filter(None, (deployment.commit for deployment in reversed(self.deployments)))
        )
        return next(reversed(commits), None)

    def find_newest(self, *excluded_statuses: str) -> Deployment | None:
        return next(
            (deployment for deployment in self.deployments if deployment.status not in excluded_statuses),
            None,
        )

    @property
    def latest_started(self) -> Deployment | None:
        """The newest deployment whose build has started and that was not removed."""
        return self.find_newest(*HELD_STATUSES, "QUEUED", "INITIALIZING", "REMOVING", "REMOVED")

    @property
    def latest_finished(self) -> Deployment | None:
        return self.find_newest(*PENDING_STATUSES, "SKIPPED", "REMOVING", "REMOVED")

    @property
    def crashing(self) -> Deployment | None:
        candidates = filter(None, (self.latest_finished, self.running))
        return next((deployment for deployment in candidates if deployment.is_crashing), None)


async def read_history(call: RailwayCall, limit: int = 20, cursor: str | None = None) -> DeploymentHistory:
    target, data = await query_target(call, _HISTORY_QUERY, first=limit, after=cursor)
    instance = data.get("serviceInstance") or {}
    deployments = _parse_newest_first(target, get_nodes(data["deployments"]))
    candidates = [*_parse_newest_first(target, instance.get("activeDeployments") or []), *deployments]
    running = next((deployment for deployment in candidates if deployment.status in STARTED_STATUSES), None)
    source = omit_none(**(instance.get("source") or {}))
    lacks_repository = bool(instance) and "repo" not in source
    return DeploymentHistory(
        target, deployments, running, source, lacks_repository, get_next_cursor(data["deployments"])
    )


async def read_optional_history(call: RailwayCall) -> DeploymentHistory | None:
    try:
        return await read_history(call)
    except QueryError:
        return None


async def read_deployment(call: RailwayCall, deployment_id: str) -> tuple[Target, Deployment]:
    """Read a deployment and verify that it belongs to the mapping. Mutations take only its id."""
    target, node = await together(resolve_target(call), _read_node(call, deployment_id))
    if _matches_target(target, node):
        if node.get("environmentId") and node.get("serviceId"):
            return target, Deployment.from_node(node)
        # The node does not name its owner, so search the service's deployments.
        for deployment in (await read_history(call, 100)).deployments:
            if deployment.id == deployment_id:
                return target, deployment
    raise OutOfScope(
        f"Deployment {quoted(deployment_id)} does not belong to {target}.",
        "Take an id from get_railway_deployments, or name the environment that it belongs to.",
    )


async def _read_node(call: RailwayCall, deployment_id: str) -> Json:
    try:
        node: Json = (await run_query(call, _DEPLOYMENT_QUERY, id=deployment_id))["deployment"]
    except QueryError:
        return {}
    return node | {"id": deployment_id}


@provider.action(capability="read", keywords="releases history recent deploys status")
async def get_railway_deployments(call: RailwayCall, limit: Limit = 10) -> Json:
    """Recent deployments of the mapped Railway service, newest first."""
    page = await list_railway_deployments(call, limit)
    return page | ({"next_action": "list_railway_deployments"} if "next_cursor" in page else {})


@provider.action(capability="read", listed=False, keywords="older earlier releases history next page")
async def list_railway_deployments(
    call: RailwayCall, limit: Limit = 20, cursor: Cursor | None = None
) -> Json:
    """Page through all deployments of the mapped Railway service."""
    history = await read_history(call, limit, cursor)
    return omit_none(
        **history.target.names,
        running=history.running and history.running.id,
        url=history.running and history.running.url,
        deployments=[
            deployment.summarize() | omit_none(can_roll_back=deployment.can_roll_back)
            for deployment in history.deployments
        ],
        next_cursor=history.next_cursor,
    )


@provider.releases
async def list_releases(call: RailwayCall, release_id: str | None) -> list[Release]:
    if release_id:
        _, deployment = await read_deployment(call, release_id)
        # Polling a build must not spend a second request of the hourly limit.
        return [deployment.to_release(await read_optional_history(call) if deployment.has_started else None)]
    history = await call.once(read_history)
    deployments = {deployment.id: deployment for deployment in history.deployments}
    if history.running:  # It may be older than the first page.
        deployments.setdefault(history.running.id, history.running)
    return [deployment.to_release(history) for deployment in deployments.values()]


def _matches_target(target: Target, node: Json) -> bool:
    return all(node.get(field) in (None, value) for field, value in target.ids.items())


def _parse_newest_first(target: Target, nodes: list[Json]) -> list[Deployment]:
    deployments = (Deployment.from_node(node) for node in nodes if _matches_target(target, node))
    return sorted(deployments, key=lambda deployment: deployment.created_at, reverse=True)
