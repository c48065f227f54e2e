"""The provider and its error mapping."""

import re
from contextlib import suppress
from typing import Any

from offlocal.plugin import Provider, ProviderError, Response
from offlocal.redaction import MASK
from offlocal_stripe.resource import KEY_VARIABLES, StripeResource
lazy from offlocal.plugin.sandbox import SandboxPart
lazy from offlocal_stripe.sandbox import build_sandbox_part

# Without it each account's own default would decide the shape of responses.
API_VERSION = "2026-12-16.endive"
# Stripe quotes a rejected key with its middle replaced by asterisks.
_QUOTED_KEY_PATTERN = r"\b[a-z]{2,4}_(?:test|live)_\w{0,40}\*+\w*"

provider = Provider(
    "stripe",
    title="Stripe",
    resource=StripeResource,
    base_url="https://api.stripe.com",
    credentials=list(KEY_VARIABLES.values()),
    headers={"Stripe-Version": API_VERSION},
    layer="external",
)


@provider.explain
def explain_error(response: Response, error: ProviderError | None) -> ProviderError | None:
    if error is None:
        return None
    detail = _parse_error_detail(response)
    next_step, should_retry = error.next_step, error.retry_after is not None
    if detail.get("code") == "rate_limit":
        next_step, should_retry = "Wait, then try again.", True
    elif response.status == 402:
        next_step = "The payment failed. The customer needs another payment method."
    elif response.status == 409:
        next_step, should_retry = "Another request is changing the same thing. Try again shortly.", True
    should_retry = {"true": True, "false": False}.get(
        response.headers.get("stripe-should-retry", ""), should_retry
    )
    error_fields = {name: detail.get(name) for name in ("code", "decline_code", "param")}
    error_fields["request"] = response.headers.get("request-id")
    error_suffix = ", ".join(f"{name} {value}" for name, value in error_fields.items() if value)
    return ProviderError(
        re.sub(_QUOTED_KEY_PATTERN, MASK, error.message) + (f" ({error_suffix})" if error_suffix else ""),
        next_step,
        status=error.status,
        retry_after=(error.retry_after or 0) if should_retry else None,
        # After a conflict, an earlier attempt with the same idempotency key may still succeed.
        in_doubt=error.in_doubt or response.status == 409,
    )


def _parse_error_detail(response: Response) -> dict[str, Any]:
    with suppress(ProviderError):
        if isinstance(response.data, dict) and isinstance(detail := response.data.get("error"), dict):
            return detail
    return {}


@provider.sandbox
def build_sandbox() -> SandboxPart:
    return build_sandbox_part()
