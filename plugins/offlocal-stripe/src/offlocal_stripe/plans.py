"""Build the plan of a write to Stripe."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from offlocal.plugin import Plan
from offlocal_stripe.keys import authorize_call
from offlocal_stripe.objects import StripeObject, omit_empty
from offlocal_stripe.resource import StripeCall


async def build_plan(
    call: StripeCall,
    summary: str,
    method: str,
    path: str,
    *ids: str,
    form: Mapping[str, Any],
    summarize: Callable[[StripeObject], StripeObject],
    preview: Mapping[str, Any],
    facts: Mapping[str, Any] | None = None,
    side_effects: Sequence[str] = (),
    irreversible: str | None = None,
    check_with: str,
) -> Plan:
    # Validate the key first, so that no approval is requested for a call that must fail.
    await authorize_call(call)
    fields = omit_empty(form)

    async def perform() -> StripeObject:
        return summarize((await call.http.request(method, path, *ids, form=fields)).data)

    return Plan(
        f"{summary} in Stripe {call.resource.label()}",
        perform,
        preview=omit_empty(preview),
        side_effects=side_effects,
        content=fields,
        facts=omit_empty(facts or {}),
        live=call.resource.is_live(),
        idempotency_header="Idempotency-Key",
        irreversible=irreversible,
        check_with=f"Look for it with {check_with}.",
    )
