"""Convert an HTTP error status to an error that names the cause and the next step."""

from collections.abc import Sequence
from email.utils import parsedate_to_datetime
from typing import Any

from offlocal.errors import ProviderError
from offlocal.plugin import Response
from offlocal.utils.times import now

RETRYABLE_STATUS_CODES = (429, 500, 502, 503, 504)
# A server may send these redirects after it has applied a write.
_POST_WRITE_REDIRECT_CODES = (302, 303)


class RequestNotSent(ProviderError):
    """The request failed before any of it was sent, so the provider cannot have applied it."""


def build_status_error(
    response: Response, title: str, credential_variables: Sequence[str]
) -> ProviderError | None:
    status = response.status
    if 200 <= status < 300:
        return None
    credential = " or ".join(credential_variables) or "the credential"
    cause, next_step = _explain_status(status, credential)
    return ProviderError(
        f"{title} {cause} (HTTP {status}){_format_detail(response)}",
        next_step,
        status=status,
        retry_after=_parse_retry_after(response) if status in RETRYABLE_STATUS_CODES else None,
        in_doubt=status >= 500 or status in _POST_WRITE_REDIRECT_CODES,
    )


def _explain_status(status: int, credential: str) -> tuple[str, str]:
    if status < 400:
        return "redirected the request", "Redirects are not followed. If the resource moved, map it again."
    if status >= 500:
        return "had a server error", "Check the provider's status page, and try again later."
    return {
        401: ("rejected the credential", f"A person replaces {credential} with a valid token."),
        403: ("denied access", f"Check that {credential} has the scope for this, and reaches this resource."),
        404: ("did not find it", f"Check the id and the mapping, and that {credential} can see it."),
        429: ("is limiting the request rate", "Wait, then try again."),
    }.get(status, ("refused the request", "Correct the arguments and try again."))


def _format_detail(response: Response) -> str:
    try:
        message = _find_message(response.data)
    except ProviderError:
        return "; the body was not JSON."
    return f": {message.removesuffix('.')}." if message else "."


def _find_message(body: Any) -> str | None:
    if isinstance(body, list) and body:
        return _find_message(body[0])
    if isinstance(body, dict):
        messages = (_find_message(body.get(key)) for key in ("message", "error", "errors", "err", "detail"))
        return next(filter(None, messages), None)
    return body.strip() if isinstance(body, str) else None


def _parse_retry_after(response: Response) -> float:
    header = response.headers.get("retry-after", "").strip()
    if header.isdecimal():
        return float(header)
    try:
        return max(0.0, (parsedate_to_datetime(header) - now()).total_seconds())
    except ValueError, TypeError:
        return 0.0
