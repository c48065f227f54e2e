"""Build and runtime logs."""

from typing import Any

from offlocal.plugin import LogLine, LogQuery, Logs, iso, level_of
from offlocal_render.deploys import read_deploy
from offlocal_render.service import RenderCall, provider, read_service

_PAGE = 100


@provider.logs
async def read_logs(call: RenderCall, query: LogQuery) -> Logs:
    service = await call.once(read_service)
    window = {"startTime": query.since and iso(query.since)}
    if query.deployment_id:
        # Render files logs by service, so a deploy's are those of its time.
        deploy = await read_deploy(call, query.deployment_id)
        window = {"startTime": deploy.get("createdAt"), "endTime": deploy.get("finishedAt")}
    whose = {"ownerId": service["ownerId"], "resource": service["id"]}
    page = await call.http.get("/logs", params={**whose, **window, "direction": "backward", "limit": _PAGE})
    limitations = {
        "Without since, only the last hour is read.": not window["startTime"],
        f"Only the newest {_PAGE} lines were read.": page["hasMore"],
    }
    return Logs(
        query,
        [_line(entry) for entry in reversed(page["logs"] or [])],
        resource={"service": service["name"]},
        limitation=" ".join(text for text, applies in limitations.items() if applies) or None,
    )


def _line(entry: dict[str, Any]) -> LogLine:
    labels = {label["name"]: label["value"] for label in entry["labels"]}
    return LogLine(entry["timestamp"], level_of(labels.get("level")), entry["message"])
