"""Load the Stripe part of a labelled incident into the sandbox."""

from datetime import timedelta

from offlocal.plugin import now
from tests.plugins.series import expand_series

BASELINE_MINUTES = 2880
BASELINE_ENDPOINT = {"url": "https://api.example.com/webhooks/stripe", "status": "enabled"}
EVENT_TYPES = ["payment_intent.succeeded", "payment_intent.payment_failed"]


def load_incident(server, incident):
    section, state = incident.get("stripe", {}), server.parts["stripe"].state["live"]
    state.objects["webhook_endpoints"].clear()
    for endpoint in section.get("endpoints", [BASELINE_ENDPOINT]):
        state.add("webhook_endpoint", **{"enabled_events": EVENT_TYPES, **endpoint})
    past_due = section.get("past_due_requirements", [])
    state.account["charges_enabled"] = not section.get("disabled_reason")
    state.account["requirements"] = {
        "disabled_reason": section.get("disabled_reason"),
        "past_due": past_due,
        "currently_due": past_due,
    }
    current_time, failing_minutes = now(), section.get("webhooks_failing_minutes_ago")
    payments = [
        (current_time - timedelta(minutes=age), {"status": "succeeded"})
        for age in range(BASELINE_MINUTES, 0, -15)
        if age > section.get("traffic_until_minutes_ago", 0)
    ]
    payments += expand_series(section.get("payments", []))
    for timestamp, entry in sorted(payments, key=lambda payment: payment[0]):
        is_undelivered = failing_minutes is not None and current_time - timestamp <= timedelta(
            minutes=failing_minutes
        )
        add_payment(state, timestamp, entry, is_undelivered=is_undelivered)


def add_payment(state, timestamp, entry, *, is_undelivered=False):
    created, is_paid = int(timestamp.timestamp()), entry["status"] == "succeeded"
    outcome = {
        "type": "authorized" if is_paid else entry.get("outcome", "issuer_declined"),
        "reason": entry.get("reason") or entry.get("decline_code"),
        "seller_message": entry.get("seller_message"),
    }
    failure = {"failure_code": entry.get("code"), "failure_message": entry.get("message")}
    charge = state.add_charge(4900, "usd", is_paid=is_paid, created=created, outcome=outcome, **failure)
    error = {name: entry[name] for name in ("code", "decline_code", "message") if name in entry}
    payment = state.add(
        "payment_intent",
        created=created,
        amount=4900,
        amount_received=charge["amount_captured"],
        currency="usd",
        customer=None,
        status="succeeded" if is_paid else "requires_payment_method",
        last_payment_error=None if is_paid else {"type": "card_error", **error},
        latest_charge=charge["id"],
    )
    state.add_event(f"charge.{charge['status']}", charge)["created"] = created
    event = state.add_event(EVENT_TYPES[0] if is_paid else EVENT_TYPES[1], payment)
    event.update(created=created, pending_webhooks=int(is_undelivered))
