"""The annotations of a check run: the file, line and message of each problem that it found."""

from offlocal.plugin import Cursor, Limit, ProviderError, pick

from .api import GitHubCall, Json, Page, get_page, provider
from .arguments import Number


@provider.action(
    capability="read",
    listed=False,
    untrusted=True,
    keywords="ci check lint compiler errors which file and line",
)
async def list_github_annotations(
    call: GitHubCall, check_run_id: Number, limit: Limit = 30, cursor: Cursor | None = None
) -> Json:
    """The problems that a check run reported, by file and line. An Actions job_id is a check_run_id."""
    try:
        page = await read_annotations(call, check_run_id, limit=limit, cursor=cursor)
    except ProviderError as error:
        if error.status != 403 or error.retry_after is not None:
            raise
        limitation = "The token cannot read check runs. For an Actions job, use get_github_job_log."
        return {"limitation": limitation}
    annotations = [
        pick(
            item, "path", "title", "message", line=item.get("start_line"), level=item.get("annotation_level")
        )
        for item in page.data
    ]
    return {"annotations": annotations} | page.build_reply()


async def read_annotations(call: GitHubCall, check_run_id: int, *, limit: int, cursor: str | None) -> Page:
    return await get_page(call, "/check-runs/{}/annotations", check_run_id, limit=limit, cursor=cursor)


def format_annotation(annotation: Json) -> str:
    # Actions uses the path .github for an annotation that concerns no file.
    path = annotation.get("path", ".github")
    location = "" if path == ".github" else f"{path}:{annotation.get('start_line', 1)}: "
    return f"{location}{annotation.get('message') or annotation.get('title') or ''}"
