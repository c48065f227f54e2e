"""Map Railway's errors, most of which have HTTP status 200, to exceptions."""

import re
from contextlib import suppress
from typing import Any

from offlocal.plugin import ProviderError, Response
from offlocal_railway.declaration import provider

_UNAUTHORIZED_PATTERN = re.compile(r"not authorized|project token not found", re.IGNORECASE)
_SERVER_ERROR_PATTERN = re.compile(
    r"problem processing request|internal (server )?error|timed? ?out", re.IGNORECASE
)
_NOT_FOUND_PATTERN = re.compile(r"not found", re.IGNORECASE)
_TWO_FACTOR_PATTERN = re.compile(r"two factor", re.IGNORECASE)
_TWO_FACTOR_NEXT_STEP = "Railway requires a second factor for this: a person does it in the dashboard."


class AuthorizationError(ProviderError):
    """The token is invalid, lacks access, or was sent in the header of another token kind."""


class QueryError(ProviderError):
    """The document failed for a reason other than authorization, an outage or a missing resource."""


@provider.explain
def explain_error(response: Response, error: ProviderError | None) -> ProviderError | None:
    error = _classify_error(response, error)
    if error and (trace_id := _find_trace_id(response)):
        error.message = f"{error.message.removesuffix('.')} (trace {trace_id})."
    return error


def _find_trace_id(response: Response) -> str | None:
    """Railway's support asks for this id."""
    with suppress(ProviderError):  # The body is not JSON.
        match response.data:
            case {"errors": [{"extensions": {"traceId": str() | int() as trace_id}}, *_]}:
                return str(trace_id)
    return None


def _classify_error(response: Response, error: ProviderError | None) -> ProviderError | None:
    if error and error.status == 429:
        error.message += " Its Free plan allows 100 requests an hour, Hobby 1,000 and Pro 10,000."
        # An immediate retry would only use more of the hourly limit.
        error.retry_after = error.retry_after or None
        return error
    if error is None:
        return _find_body_error(response.data, response.status)
    # The message decides, because Railway uses several HTTP statuses for one error.
    if _TWO_FACTOR_PATTERN.search(error.message):
        error.next_step = _TWO_FACTOR_NEXT_STEP
    elif error.status in (401, 403) or _UNAUTHORIZED_PATTERN.search(error.message):
        return _build_authorization_error(error.message, response.status, error.in_doubt)
    elif error.status in (400, 404) and not _SERVER_ERROR_PATTERN.search(error.message):
        return QueryError(error.message, error.next_step, status=error.status)
    return error


def build_no_data_error() -> QueryError:
    return QueryError(
        "Railway's response has neither data nor an error.",
        "Check Railway's status page and any proxy, then try again.",
        in_doubt=True,
    )


def _find_body_error(body: Any, status: int) -> ProviderError | None:
    fields = body if isinstance(body, dict) else {}
    if errors := fields.get("errors"):
        return _parse_graphql_errors(errors if isinstance(errors, list) else [errors], status)
    data = fields.get("data")
    if not isinstance(data, dict) or not data or None in data.values():
        return build_no_data_error()
    if any(value is False for value in data.values()):
        return ProviderError("Railway declined the change.", "Look at the service's state.", status=status)
    return None


def _parse_graphql_errors(errors: list[Any], status: int) -> ProviderError:
    entries = [entry if isinstance(entry, dict) else {"message": entry} for entry in errors[:3]]
    message = "; ".join(dict.fromkeys(str(entry.get("message")).rstrip(".") for entry in entries))
    # An error below the top field means that a mutation ran and only its result failed to resolve.
    was_executed = any(isinstance(entry.get("path"), list) and len(entry["path"]) > 1 for entry in entries)
    in_doubt = was_executed or bool(_SERVER_ERROR_PATTERN.search(message))
    if _UNAUTHORIZED_PATTERN.search(message):
        return _build_authorization_error(f"Railway rejected the token: {message}.", status, in_doubt)
    if _TWO_FACTOR_PATTERN.search(message):
        next_step = _TWO_FACTOR_NEXT_STEP
    elif in_doubt:
        next_step = "Check the mapping's ids and Railway's status page."
    else:
        next_step = "Check the arguments and the mapping's ids."
    error_class = (
        ProviderError
        if _SERVER_ERROR_PATTERN.search(message) or _NOT_FOUND_PATTERN.search(message)
        else QueryError
    )
    return error_class(f"Railway returned an error: {message}.", next_step, status=status, in_doubt=in_doubt)


def _build_authorization_error(message: str, status: int, in_doubt: bool) -> AuthorizationError:
    return AuthorizationError(
        message,
        "The token is invalid or does not reach this resource. Check the mapping's ids; else a person"
        " replaces RAILWAY_TOKEN (or RAILWAY_API_TOKEN, which is read only without it).",
        status=status,
        in_doubt=in_doubt,
    )
