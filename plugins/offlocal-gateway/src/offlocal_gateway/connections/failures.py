"""Say why a request failed, and whether the server may have run it."""

from typing import Protocol

import mcp_types as types
from mcp.client.oauth import AuthorizationRequiredError, OAuthError
from mcp.shared.exceptions import ConnectionClosedError, MCPError, RequestTimeoutError, SessionNotFoundError

from offlocal.plugin import MissingCredential, OfflocalError, ProviderError, ProviderHost
from offlocal_gateway.connections.errors import SessionExpired
lazy from offlocal_gateway.connections.oauth import store_challenge

MAX_MESSAGE_BYTES = 16 * 1024 * 1024
_REFUSAL_CODES = (types.PARSE_ERROR, types.INVALID_REQUEST, types.METHOD_NOT_FOUND, types.INVALID_PARAMS)
_MAX_DETAIL_LENGTH = 600


class Transport(Protocol):
    def describe_failure(self) -> str | None:
        """What the transport observed. It is not masked yet."""

    def was_refused(self) -> bool | None:
        """Whether the current task's request is known not to have run. None if only the answer can tell."""


def explain_failure(
    error: BaseException,
    transport: Transport,
    host: ProviderHost,
    name: str,
    account: str | None,
    timeout_seconds: float,
    *,
    was_sent: bool,
) -> OfflocalError:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    if isinstance(error, OfflocalError):
        return error
    if isinstance(error, AuthorizationRequiredError):
        if error.challenge:
            store_challenge(host, name, account, error.challenge)
        command = f"offlocal login {name}" + (f" --account {account}" if account else "")
        return MissingCredential(f"{name} requires signing in.", f"A person runs `{command}`.")
    if isinstance(error, SessionNotFoundError):
        return SessionExpired(f"{name} ended the session.", "The call did not run. Try again.")
    if isinstance(error, TimeoutError | RequestTimeoutError):
        return ProviderError(f"{name} did not answer within {timeout_seconds:g} seconds.", in_doubt=was_sent)
    has_own_message = isinstance(error, MCPError | OAuthError)
    cause = transport.describe_failure() or (str(error) if has_own_message else type(error).__name__)
    # Masked before it is truncated, or a part of a secret could remain.
    detail = " ".join(host.redact_text(cause).split())
    if len(detail) > _MAX_DETAIL_LENGTH:
        detail = f"{detail[: _MAX_DETAIL_LENGTH // 3]} ... {detail[-2 * _MAX_DETAIL_LENGTH // 3 :]}"
    if not was_sent:
        return ProviderError(f"{name} cannot be reached: {detail.rstrip('.')}.", "Nothing was sent.")
    was_refused = transport.was_refused()
    if was_refused is None:
        was_refused = _is_refusal(error)
    return ProviderError(f"The call to {name} failed: {detail.rstrip('.')}.", in_doubt=not was_refused)


def _is_refusal(error: BaseException) -> bool:
    if isinstance(error, ConnectionClosedError):
        return str(error).startswith("HTTP request failed: Connect")
    if isinstance(error, OAuthError):
        return True
    return isinstance(error, MCPError) and error.code in _REFUSAL_CODES
