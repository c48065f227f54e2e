"""What Stripe contributes to context, discovery, comparison and diagnosis."""

from datetime import timedelta

import httpx
import pytest

from offlocal.plugin import OfflocalError, now
from offlocal_stripe import provider
from tests.plugins.stripe.helpers import PRICE, PRODUCT, build_error_response, get_data, stub_response
from tests.plugins.stripe.incidents import load_incident


def check_health(server, environment="staging", minutes=60):
    return server.hook(
        "stripe", "offlocal_check_health", environment, since=now() - timedelta(minutes=minutes)
    )


def list_names(server, inventory, environment="staging"):
    return server.hook("stripe", "offlocal_list_names", environment, inventory=inventory)


@pytest.fixture
def failing_webhooks(server):
    server.parts["stripe"].faults["webhook_failing"].plant()


@pytest.mark.parametrize("environment", ["staging", "production"])
def test_a_healthy_account_has_no_findings(server, environment):
    health = check_health(server, environment)
    assert (health.findings, health.unread) == ([], [])


def test_failing_webhooks_are_found_with_a_next_call_that_shows_them(server, failing_webhooks):
    (finding,) = check_health(server).findings
    assert finding.kind == server.parts["stripe"].faults["webhook_failing"].finding
    assert "invoice.paid x3" in finding.evidence
    assert "staging.crm.example.com" in finding.evidence[-1]
    assert len(get_data(server, finding.next_action, **finding.next_arguments)["events"]) == 3
    assert not check_health(server, "production").findings


def test_failures_before_the_period_are_omitted(server, failing_webhooks):
    assert not check_health(server, minutes=2).findings


@pytest.mark.parametrize(("count", "conclusive"), [(1, True), (60, False)])
def test_a_delivery_in_progress_is_no_failure(server, state, count, conclusive):
    for _ in range(count):
        state.add_event("invoice.paid", {}).update(pending_webhooks=1, created=int(now().timestamp()))
    health = check_health(server)
    assert not health.findings
    assert (not health.unread) is conclusive


def test_a_source_that_cannot_be_read_is_named_and_hides_no_other(server, failing_webhooks):
    stub_response(server, "/v1/webhook_endpoints", lambda: build_error_response(403))
    health = check_health(server)
    assert [finding.kind for finding in health.findings] == ["webhook_failing"]
    assert "webhook endpoints" in health.unread[0]


def test_disabled_endpoints_matter_only_when_no_other_is_left(server, state):
    state.add("webhook_endpoint", url="https://old.example.com", status="disabled", enabled_events=["*"])
    assert not check_health(server).findings
    state.objects["webhook_endpoints"][-1]["status"] = "disabled"
    assert [finding.kind for finding in check_health(server).findings] == ["webhooks_disabled"]


def test_an_account_that_cannot_charge_matters_only_in_live_mode(server):
    stub_response(
        server, "/v1/account", lambda: httpx.Response(200, json={"id": "acct_1", "charges_enabled": False})
    )
    assert not check_health(server).findings
    assert [finding.kind for finding in check_health(server, "production").findings] == ["charges_disabled"]


def test_a_restricted_key_is_described_with_a_limitation(server):
    assert server.hook("stripe", "offlocal_describe_resource", "staging")["name"] == "Acme"
    stub_response(server, "/v1/account", lambda: build_error_response(403))
    assert set(server.hook("stripe", "offlocal_describe_resource", "staging")) == {"mode", "limitation"}


def test_equal_catalogues_compare_equal_although_their_ids_differ(server):
    assert list_names(server, "products") == list_names(server, "products", "production")
    assert list_names(server, "prices") == list_names(server, "prices", "production")
    assert list_names(server, "prices") == [
        "Acme CRM Starter: 19.00 USD every month",
        "Acme CRM Team: 49.00 USD every month",
    ]


@pytest.mark.parametrize(
    "difference",
    [
        {"unit_amount": 1901},
        {"currency": "eur"},
        {"recurring": None},
        {"recurring": {"interval": "month", "interval_count": 3}},
        {"lookup_key": "starter"},
        {"active": False},
    ],
)
def test_a_price_that_differs_compares_unequal(server, state, difference):
    state.get_object("prices", PRICE).update(difference)
    missing = set(list_names(server, "prices", "production")) - set(list_names(server, "prices"))
    assert missing == {"Acme CRM Starter: 19.00 USD every month"}


def test_archived_products_are_omitted_and_duplicates_are_not(server, state):
    state.get_object("products", PRODUCT)["active"] = False
    state.create_product({"name": "Acme CRM Team"})
    assert list_names(server, "products") == ["Acme CRM Team", "Acme CRM Team (copy 2)"]
    assert list_names(server, "prices") == ["Acme CRM Team: 49.00 USD every month"]


def test_an_inventory_over_the_limit_is_an_error(server, state):
    for number in range(998):
        state.create_product({"name": f"Plan {number}"})
    assert len(list_names(server, "products")) == 1000
    state.create_product({"name": "One too many"})
    with pytest.raises(OfflocalError, match="more than 1000 products"):
        list_names(server, "products")


def test_a_diagnosis_puts_failing_webhooks_first(server, failing_webhooks):
    reply = server.call("diagnose_environment", environment="staging")
    assert reply.get("data", reply)["findings"][0]["kind"] == "webhook_failing"


def test_a_comparison_names_only_what_differs(server):
    get_data(server, "create_stripe_price", product=PRODUCT, currency="jpy", unit_amount=500)
    reply = str(server.call("compare_environments", base="production", other="staging"))
    assert "Acme CRM Starter: 500 JPY once" in reply
    assert "USD" not in reply


@pytest.mark.parametrize(
    ("environ", "proposed"),
    [({}, {"staging": "test", "production": "live"}), ({"STRIPE_LIVE_SECRET_KEY": ""}, {"staging": "test"})],
)
def test_discovery_proposes_each_mode_that_has_a_key(guarded, environ, proposed):
    candidates = guarded(provider, environ=environ).hook("stripe", "offlocal_discover_resources")
    assert {item.environment: item.resource["mode"] for item in candidates} == proposed


@pytest.mark.parametrize(
    ("deliveries", "is_failing"),
    [("..xxx", True), ("xxxx.", False), (".x...", False), ("x.x.x.", True), ("....x", True)],
)
def test_a_later_delivery_clears_failures_unless_they_alternate(server, state, deliveries, is_failing):
    """Each character is an event, oldest first. An x is undelivered."""
    for index, mark in enumerate(deliveries):
        created = int(now().timestamp()) - 1800 + 60 * index
        state.add_event("invoice.paid", {}).update(pending_webhooks=int(mark == "x"), created=created)
    assert [finding.kind for finding in check_health(server).findings] == ["webhook_failing"] * is_failing


@pytest.mark.parametrize(
    ("requirements", "expected"),
    [({"currently_due": ["a"]}, []), ({"past_due": ["a"]}, ["account_restricted"])],
)
def test_only_overdue_requirements_are_a_finding(server, live_state, requirements, expected):
    live_state.account["requirements"] = requirements
    assert [finding.kind for finding in check_health(server, "production").findings] == expected


def test_payment_outcomes_tell_a_block_from_a_decline(server):
    failure = {"status": "failed", "code": "card_declined", "minutes_ago": 50}
    payments = [failure | {"count": 20, "outcome": "blocked", "reason": "rule"}, failure | {"count": 2}]
    load_incident(server, {"stripe": {"payments": payments}})
    outcomes = server.data("get_stripe_payment_outcomes", environment="production", since="55m")
    assert (outcomes["total"], outcomes["failed"], outcomes.get("limitation")) == (25, 22, None)
    assert outcomes["reasons"][0] == {"reason": "blocked, card_declined, rule", "count": 20}


def test_a_busy_account_keeps_its_baseline_and_is_marked_as_estimated(server):
    load_incident(server, {"stripe": {"payments": [{"status": "failed", "count": 900, "minutes_ago": 180}]}})
    traffic = server.hook("stripe", "offlocal_read_traffic", "production", since=now() - timedelta(hours=24))
    assert "estimated" in traffic.name
    assert sum(count.total for count in traffic.counts if count.status == 402) == pytest.approx(900, rel=0.05)
    assert sum(count.total for count in traffic.counts if count.status == 200) == pytest.approx(96, rel=0.1)


def test_events_name_the_changed_fields_of_the_catalog(server, state):
    event = state.add_event("price.updated", {"id": PRICE})
    event["created"], event["data"]["previous_attributes"] = int(now().timestamp()), {"active": True}
    events = server.hook("stripe", "offlocal_list_events", "staging", since=now() - timedelta(days=1000))
    assert [event.summary for event in events] == [f"price.updated {PRICE} (active)"]
