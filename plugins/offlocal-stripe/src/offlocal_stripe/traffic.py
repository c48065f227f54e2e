"""Payment outcomes over time. Stripe has no aggregating endpoint, so charges are sampled by time window."""

from collections import Counter
from datetime import datetime, timedelta
from itertools import pairwise
from typing import Any, NamedTuple

from offlocal.plugin import RequestCount, Since, Traffic, iso, now, present, together
from offlocal_stripe.declaration import provider
from offlocal_stripe.objects import StripeObject, get_expanded, read_list
from offlocal_stripe.resource import StripeCall

_SUCCEEDED, _FAILED = 200, 402
_PAGE_SIZE = 100
# One page per window, so that a burst of recent charges cannot displace the baseline.
_WINDOW_BOUNDARIES = [timedelta(hours=hours) for hours in (36, 24, 12, 3, 0.5)]
_ESTIMATE_INTERVAL_SECONDS = 900
_MAX_PERIOD = timedelta(days=30)
_MAX_LISTED_REASONS = 10


class _Outcomes(NamedTuple):
    counts: list[RequestCount]
    is_estimated: bool


@provider.traffic
async def read_traffic(call: StripeCall, since: datetime) -> Traffic:
    outcomes = await _read_outcomes(call, since)
    return Traffic(
        "payments (estimated from samples)" if outcomes.is_estimated else "payments",
        outcomes.counts,
        start=since,
        # In test mode, cards are declined on purpose.
        failure_statuses=[_FAILED] if call.resource.is_live() else [],
        next_action="get_stripe_payment_outcomes",
    )


@provider.action(
    capability="read",
    listed=False,
    untrusted=True,
    keywords="payment failure rate declines blocked radar success rate how many payments fail",
)
async def get_stripe_payment_outcomes(call: StripeCall, since: Since | None = None) -> StripeObject:
    """Count successful and failed charges by reason, for the last 24 hours or up to 30 days."""
    since = max(since or now() - timedelta(hours=24), now() - _MAX_PERIOD)
    outcomes = await _read_outcomes(call, since)
    total = sum(count.total for count in outcomes.counts)
    reasons: dict[str | None, Any] = Counter()
    for count in outcomes.counts:
        if count.status == _FAILED:
            reasons[count.detail] += count.total
    failed_count = sum(reasons.values())
    return {"read_from": iso(since), "total": round(total), "failed": round(failed_count)} | present(
        failure_percent=round(100 * failed_count / total, 1) if total else None,
        reasons=[
            {"reason": reason, "count": round(count)}
            for reason, count in Counter(reasons).most_common(_MAX_LISTED_REASONS)
        ],
        limitation=f"The counts are estimates from samples of {_PAGE_SIZE} charges."
        if outcomes.is_estimated
        else None,
    )


async def _read_outcomes(call: StripeCall, since: datetime) -> _Outcomes:
    end = now() + timedelta(seconds=1)
    boundaries = [since, *(end - age for age in _WINDOW_BOUNDARIES if end - age > since), end]
    windows = await together(
        *(
            _read_window(call, int(start.timestamp()), int(stop.timestamp()))
            for start, stop in pairwise(boundaries)
        )
    )
    return _Outcomes(
        [count for window in windows for count in window.counts],
        any(window.is_estimated for window in windows),
    )


async def _read_window(call: StripeCall, start: int, end: int) -> _Outcomes:
    """Read the charges from `start` to `end` (epoch seconds). Those beyond one page are extrapolated."""
    page = await read_list(call, "charges", {"created[gte]": start, "created[lt]": end, "limit": _PAGE_SIZE})
    charges = [charge for charge in reversed(page["data"]) if start <= charge.get("created", -1) < end]
    counts = [
        RequestCount(charge["created"] * 1000, _FAILED, 1, _describe_failure(charge))
        if charge.get("status") == "failed"
        else RequestCount(charge["created"] * 1000, _SUCCEEDED)
        for charge in charges
    ]
    if not (page.get("has_more") and charges):
        return _Outcomes(counts, is_estimated=False)
    sample_start = charges[0]["created"]
    sample_totals = Counter((count.status, count.detail) for count in counts)
    estimates = [
        RequestCount(
            time * 1000,
            status,
            total * min(_ESTIMATE_INTERVAL_SECONDS, sample_start - time) / (end - sample_start),
            detail,
        )
        for time in range(start, sample_start, _ESTIMATE_INTERVAL_SECONDS)
        for (status, detail), total in sample_totals.items()
    ]
    return _Outcomes([*estimates, *counts], is_estimated=True)


def _describe_failure(charge: StripeObject) -> str:
    """The outcome tells a bank's decline from a Radar block, which the customer's message hides."""
    outcome = get_expanded(charge.get("outcome"))
    codes = dict.fromkeys(
        filter(None, [outcome.get("type"), charge.get("failure_code"), outcome.get("reason")])
    )
    message = outcome.get("seller_message") or charge.get("failure_message")
    return ": ".join(filter(None, [", ".join(codes), message])) or "no reason given"
