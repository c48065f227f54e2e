"""Both modes share one base URL, so the key alone decides whether a call moves real money."""

import re
from typing import Any

from offlocal.plugin import Auth, Call, OfflocalError, OutOfScope, ProviderError
from offlocal_stripe.declaration import provider
from offlocal_stripe.resource import KEY_VARIABLES, Mode, StripeCall


def build_auth(call: Call[Any], mode: Mode) -> Auth:
    variable = KEY_VARIABLES[mode]
    key = call.credential(variable)
    match = re.match(r"(?:sk|rk|rkcs)_(test|live)_", key)
    if match and match[1] == mode:
        return Auth({"Authorization": f"Bearer {key}"})
    key_description = (
        f"a {match[1]}-mode key" if match else "no secret or restricted key whose mode can be read"
    )
    raise OfflocalError(
        f"{variable} holds {key_description}, so nothing was sent to Stripe.",
        f"A person replaces it, for this mapping's account, with a key that starts rk_{mode} or sk_{mode}. "
        "Publishable and organisation keys do not work.",
    )


async def read_account(call: Call[Any], mode: Mode) -> dict[str, Any] | None:
    """Return the key's account, or None if the key has no permission to read it."""
    try:
        account: dict[str, Any] = await call.http.get("/v1/account", auth=build_auth(call, mode))
    except ProviderError as error:
        if error.status not in (403, 404):
            raise
        return None
    return account


async def read_mapped_account(call: StripeCall) -> dict[str, Any] | None:
    """The mapped account, checked against `accountId`. Read it with `call.once`."""
    account, expected_id = await read_account(call, call.resource.mode), call.resource.account_id
    variable = KEY_VARIABLES[call.resource.mode]
    if expected_id and account is None:
        raise OfflocalError(
            f"{variable} may not read its own account, so it cannot be checked against {expected_id}.",
            "A person lets the key read the account, or maps the resource without accountId.",
        )
    if expected_id and account and account["id"] != expected_id:
        raise OutOfScope(
            f"{variable} belongs to {account['id']}, but this environment is mapped to {expected_id}.",
            "A person sets that account's key, or corrects the mapping.",
        )
    return account


@provider.authorize
async def authorize_call(call: StripeCall) -> Auth:
    if call.resource.account_id:
        await call.once(read_mapped_account)
    return build_auth(call, call.resource.mode)
