"""Translation of Vercel's error responses."""

from collections.abc import Awaitable

from offlocal.plugin import ProviderError, Response, now
from offlocal_vercel.plugin import provider
from offlocal_vercel.resource import Json


class MissingFilesError(ProviderError):
    """The files with these digests must be uploaded before the deployment can be created."""

    def __init__(self, digests: list[str]) -> None:
        super().__init__("Vercel lacks some of the deployment's files.", "Deploy again.", status=400)
        self.digests = digests


async def ignore_not_found[T](request: Awaitable[T]) -> T | None:
    """Returns None if an optional request gets HTTP 404. A wrong mapping still fails the main request."""
    try:
        return await request
    except ProviderError as error:
        if error.status != 404:
            raise
    return None


@provider.explain
def explain_error(response: Response, error: ProviderError | None) -> ProviderError | None:
    body = _parse_body(response)
    if error is None:
        return _get_creation_error(body)
    detail = _get_error_detail(body)
    code, limit = str(detail.get("code")).lower(), detail.get("limit")
    if code == "missing_files" and isinstance(detail.get("missing"), list):
        return MissingFilesError(detail["missing"])
    if response.status == 429 and not error.retry_after and isinstance(limit, dict):
        if isinstance(reset := limit.get("reset"), int | float):
            error.retry_after = max(0.0, reset - now().timestamp())
    elif code in ("env_already_exists", "env_conflict"):
        error.next_step = "It was just added, or is hidden from this token. Check list_vercel_env_vars."
    elif response.status in (403, 404):
        error.next_step = f"{error.next_step} A team's project needs teamId in the mapping or VERCEL_TEAM_ID."
    return error


def _get_creation_error(body: Json) -> ProviderError | None:
    """A 201 can report that a variable was not created. Raised here, the guard records no change."""
    if not (failed := body.get("failed")):
        return None
    detail = _get_error_detail(failed[0])
    reason = str(detail.get("message") or "it gave no reason").removesuffix(".")
    return ProviderError(
        f"Vercel did not set the variable ({detail.get('code')}): {reason}.",
        "Check list_vercel_env_vars, and correct the arguments.",
        in_doubt=bool(body.get("created")),
    )


def _parse_body(response: Response) -> Json:
    try:
        return response.data if isinstance(response.data, dict) else {}
    except ProviderError:
        return {}


def _get_error_detail(body: Json) -> Json:
    detail = body.get("error") or body.get("err")
    return detail if isinstance(detail, dict) else {}
