"""Map GitHub's error responses to messages and next steps."""

from typing import Any

from offlocal.plugin import ProviderError, Response, now

_SECONDARY_RATE_LIMIT_SECONDS = 60.0
_NEXT_STEPS = {
    301: "The repository was renamed, or the issue moved to another one. Redirects are not followed: "
    "a person maps the repository under its new name.",
    404: "Check the path, ref or number, and the mapping. GitHub also answers 404 for a private "
    "repository that GITHUB_TOKEN cannot see.",
    409: "If the repository is empty, push a first commit.",
    410: "It was deleted, has expired, or is disabled in the repository's settings.",
}


def explain_error(response: Response, error: ProviderError | None) -> ProviderError | None:
    if error is None:
        return None
    status, body = response.status, _parse_error_body(response)
    if (retry_after := _get_retry_delay(response, str(body.get("message")))) is not None:
        message = f"GitHub is limiting the request rate (HTTP {status})."
        return ProviderError(message, "Wait, then try again.", status=status, retry_after=retry_after)
    if status == 403 and (permissions := response.headers.get("x-accepted-github-permissions")):
        permissions = permissions.replace(",", " and ").replace(";", " or ")
        error.next_step = f"A person gives GITHUB_TOKEN the permission {' '.join(permissions.split())}."
    error.next_step = _NEXT_STEPS.get(status, error.next_step)
    if status == 422 and isinstance(body.get("errors"), list):
        error.message += f" ({'; '.join(map(_format_validation_error, body['errors'][:5]))})."
    return error


def _get_retry_delay(response: Response, message: str) -> float | None:
    """Return the seconds to wait if the response is a rate limit error (HTTP 403 or 429), else None."""
    headers = response.headers
    if response.status not in (403, 429):
        return None
    if (seconds := headers.get("retry-after", "")).isdecimal():
        return float(seconds)
    reset_time = headers.get("x-ratelimit-reset", "")
    if headers.get("x-ratelimit-remaining") == "0" and reset_time.isdecimal():
        return max(1.0, float(reset_time) - now().timestamp())
    return (
        _SECONDARY_RATE_LIMIT_SECONDS if response.status == 429 or "rate limit" in message.lower() else None
    )


def _parse_error_body(response: Response) -> dict[str, Any]:
    try:
        return response.data if isinstance(response.data, dict) else {}
    except ProviderError:
        return {}


def _format_validation_error(item: Any) -> str:
    if not isinstance(item, dict):
        return str(item)
    return str(item.get("message") or f"{item.get('field', 'a field')}: {item.get('code', 'invalid')}")
