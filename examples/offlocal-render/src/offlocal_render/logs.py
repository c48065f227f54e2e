"""Build and runtime logs."""

from typing import Any

from offlocal.plugin import LogLine, LogQuery, Logs, iso, level_of
from offlocal_render.deploys import read_deploy
from offlocal_render.service import RenderCall, provider, read_service

_PAGE_SIZE = 100


@provider.logs
async def read_logs(call: RenderCall, query: LogQuery) -> Logs:
    service = await call.once(read_service)
    window = {"startTime": query.since and iso(query.since)}
    if query.deployment_id:
        # Render stores logs by service, so a deploy's logs are those of its time window.
        deploy = await read_deploy(call, query.deployment_id)
        window = {"startTime": deploy.get("createdAt"), "endTime": deploy.get("finishedAt")}
    lines, has_more = await read_log_page(call, **window)
    limitations = {
        "Without since, only the last hour is read.": not window["startTime"],
        f"Only the newest {_PAGE_SIZE} lines were read.": has_more,
    }
    limitation = " ".join(text for text, applies in limitations.items() if applies) or None
    return Logs(query, lines, resource={"service": service["name"]}, limitation=limitation)


async def read_log_page(call: RenderCall, **filters: Any) -> tuple[list[LogLine], bool]:
    """Return the newest lines that match `filters`, oldest first, and whether there are older ones."""
    service = await call.once(read_service)
    params = {"ownerId": service["ownerId"], "resource": service["id"], "direction": "backward"}
    page = await call.http.get("/logs", params={**params, **filters, "limit": _PAGE_SIZE})
    return [_parse_line(entry) for entry in reversed(page["logs"] or [])], page["hasMore"]


def _parse_line(entry: dict[str, Any]) -> LogLine:
    labels = {label["name"]: label["value"] for label in entry["labels"]}
    return LogLine(entry["timestamp"], level_of(labels.get("level")), entry["message"])
