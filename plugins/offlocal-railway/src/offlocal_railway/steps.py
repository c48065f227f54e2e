"""The steps of a deployment, from the build to the health check."""

from offlocal.plugin import Id, OfflocalError
from offlocal_railway.api import get_nodes, run_query
from offlocal_railway.declaration import Json, RailwayCall, omit_none, provider
from offlocal_railway.deployments import Deployment
from offlocal_railway.logs import select_deployment

STEPS_FIELD = """deploymentEvents(id: $id, first: 50) {
  edges { node { step createdAt completedAt payload { error «reason detail skipped» } } }
}"""
_EVENTS_QUERY = f"query Events($id: String!) {{ {STEPS_FIELD} }}"


@provider.action(
    capability="read",
    listed=False,
    untrusted=True,
    keywords="why did the deployment fail step healthcheck pre-deploy progress events",
)
async def get_railway_deployment_steps(call: RailwayCall, deployment_id: Id | None = None) -> Json:
    """The steps of a Railway deployment (default: the latest), with the error of a failed step."""
    target, deployment, _ = await select_deployment(call, deployment_id)
    if deployment is None:
        raise OfflocalError(f"{target} has no deployment yet.", "Deploy it with create_railway_deployment.")
    return target.names | {"deployment": deployment.summarize(), "steps": await read_steps(call, deployment)}


async def read_steps(call: RailwayCall, deployment: Deployment) -> list[Json]:
    return parse_steps(await run_query(call, _EVENTS_QUERY, id=deployment.id))


def parse_steps(data: Json) -> list[Json]:
    """Return the steps of a response that has `STEPS_FIELD`, oldest first."""
    events = get_nodes(data["deploymentEvents"])
    return [_summarize_event(event) for event in sorted(events, key=lambda event: event["createdAt"])]


def _summarize_event(event: Json) -> Json:
    payload = event.get("payload") or {}
    texts = dict.fromkeys(filter(None, (payload.get(name) for name in ("error", "reason", "detail"))))
    return omit_none(
        step=event["step"],
        started_at=event["createdAt"],
        completed_at=event.get("completedAt"),
        skipped=payload.get("skipped") or None,
        error="; ".join(texts) if payload.get("error") else None,
    )
