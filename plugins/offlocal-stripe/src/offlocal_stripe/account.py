"""The account behind a key."""

from typing import Any

from offlocal.plugin import Call, Candidate, MissingCredential, OfflocalError, pick, together
from offlocal_stripe.declaration import provider
from offlocal_stripe.keys import read_account, read_mapped_account
from offlocal_stripe.money import format_amount
from offlocal_stripe.objects import format_timestamp, get_expanded, select_fields
from offlocal_stripe.resource import KEY_VARIABLES, Mode, StripeCall


@provider.describe
async def describe_account(call: StripeCall) -> dict[str, Any]:
    mode = call.resource.mode
    if (account := await call.once(read_mapped_account)) is None:
        return {"mode": mode, "limitation": "The account's details are not shown; the key may be restricted."}
    fields = "id country default_currency charges_enabled payouts_enabled"
    return select_fields(account, fields, mode=mode, name=_get_display_name(account))


@provider.identify
async def identify_account(call: StripeCall) -> set[str]:
    resource = call.resource
    account_ids = {peer.resource.account_id for peer in call.peers() if peer.resource.mode == resource.mode}
    account_ids = (account_ids | {resource.account_id}) - {None}
    # Mappings that name no account share one key already, so no request is needed for them.
    if account_ids and (account := await call.once(read_mapped_account)):
        account_ids = {account["id"]}
    # A key that may not read its account could belong to any of those named.
    return {resource.build_canonical_key(account_id) for account_id in account_ids | {None}}


@provider.discover
async def discover_modes(call: Call[None]) -> list[Candidate]:
    async def build_candidate(mode: Mode) -> Candidate:
        account = await read_account(call, mode) or {}
        return Candidate(
            name=f"{_get_display_name(account) or account.get('id', 'Stripe')} ({mode} mode)",
            resource={"mode": mode},
            source=KEY_VARIABLES[mode],
            environment="production" if mode == "live" else "staging",
        )

    return list(await together(*(build_candidate(mode) for mode in KEY_VARIABLES if _has_key(call, mode))))


@provider.action(capability="read", listed=False, keywords="how much money funds available pending payout")
async def get_stripe_balance(call: StripeCall) -> dict[str, Any]:
    """Get the Stripe account's available and pending funds in each currency."""
    balance = await call.http.get("/v1/balance")
    return {
        state: [format_amount(part["amount"], part["currency"]) for part in balance.get(state, [])]
        for state in ("available", "pending")
    }


@provider.action(
    capability="read",
    listed=False,
    keywords="account restricted charges payouts disabled verification requirements",
)
async def get_stripe_account(call: StripeCall) -> dict[str, Any]:
    """Show whether the Stripe account can take payments and payouts, and the details that Stripe requires."""
    if (account := await call.once(read_mapped_account)) is None:
        raise OfflocalError(
            f"{KEY_VARIABLES[call.resource.mode]} may not read its account.",
            "A person gives the key read access to the account, or opens Stripe's Dashboard.",
        )
    requirements = get_expanded(account.get("requirements"))
    return await describe_account(call) | pick(
        requirements,
        *("disabled_reason", "past_due", "currently_due", "pending_verification"),
        deadline=format_timestamp(requirements.get("current_deadline")),
        errors=[pick(error, "requirement", "reason") for error in requirements.get("errors") or []],
    )


def _has_key(call: Call[None], mode: Mode) -> bool:
    try:
        return bool(call.credential(KEY_VARIABLES[mode]))
    except MissingCredential:
        return False


def _get_display_name(account: dict[str, Any]) -> str | None:
    dashboard = (account.get("settings") or {}).get("dashboard") or {}
    name: str | None = dashboard.get("display_name") or (account.get("business_profile") or {}).get("name")
    return name
