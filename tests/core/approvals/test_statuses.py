"""A request's status says what happened to it."""

from dataclasses import replace
from datetime import timedelta
from unittest.mock import Mock

import httpx
import pytest

from offlocal.approvals.previews import describe_outcome
from offlocal.approvals.service import ApprovalService
from offlocal.auth.principal import Principal
from offlocal.context import RequestContext
from offlocal.errors import OfflocalError
from offlocal.guard.refusals import submit_request
from offlocal.models.enums import Role
from offlocal.store.database import Transaction
from offlocal.store.repositories.approvals import ApprovalRepository
from tests.support.calls import PRODUCTION, assert_approval_required, get_status, map_as_agent
from tests.support.stores import build_request


def test_only_a_pending_request_is_approved_and_an_unused_approval_is_revoked(server):
    with pytest.raises(OfflocalError, match="no request"):
        server.approve("apr_none")
    request = assert_approval_required(server, "write_box", **PRODUCTION)
    assert (
        ApprovalService(server.agent.replace_principal(role=Role.APPROVER)).approve(request).decided_by
        == "a person"
    )
    assert [stored.id for stored in ApprovalService(server.person).list_open("approved")] == [request]
    with pytest.raises(OfflocalError, match="already approved"):
        server.approve(request)
    assert ApprovalService(server.person).deny(request).status == "revoked"
    assert assert_approval_required(server, "write_box", **PRODUCTION) != request


def test_a_request_ends_at_its_expiry(server, advance_clock, monkeypatch):
    monkeypatch.setattr("offlocal.approvals.service.MAX_PENDING_REQUESTS", 1)
    advance_clock(seconds=0)
    request = assert_approval_required(server, "write_box", **PRODUCTION)
    advance_clock(days=1)
    assert not ApprovalService(server.person).list_open()
    with pytest.raises(OfflocalError, match="expired"):
        server.approve(request)
    assert assert_approval_required(server, "write_box", **PRODUCTION) != request


def test_only_ones_own_pending_requests_fill_the_queue(server, monkeypatch):
    monkeypatch.setattr("offlocal.approvals.service.MAX_PENDING_REQUESTS", 1)
    server.approve(assert_approval_required(server, "write_box", **PRODUCTION))
    assert_approval_required(server, "pay_box", **PRODUCTION)
    assert "already wait" in server.call("set_policy_rule", effect="allow", match={})["error"]
    server.agent = server.agent.replace_principal(requester="ci")
    assert_approval_required(server, "pay_box", **PRODUCTION)


def test_a_revoked_token_takes_its_requests_and_its_approvals_with_it(server):
    lead, other = (server.person.replace_principal(requester=name) for name in ("lead", "other"))
    once, allowance, denied, theirs = (
        assert_approval_required(server, "write_box", **PRODUCTION, text=text) for text in "abcd"
    )
    ApprovalService(lead).approve(once)
    ApprovalService(lead).approve(allowance, duration=timedelta(hours=1))
    ApprovalService(lead).deny(denied)
    ApprovalService(other).approve(theirs)
    server.agent = server.agent.replace_principal(requester="lead")
    assert_approval_required(server, "pay_box", **PRODUCTION)
    ApprovalService(server.person).revoke_for_token("lead")
    open_requests = ApprovalService(server.person).list_open("pending", "approved", "denied")
    assert {stored.id for stored in open_requests} == {denied, theirs}


@pytest.mark.parametrize(
    ("decision", "expected_status"),
    [("pending", "superseded"), ("approved", "used"), ("allowance", "approved")],
)
def test_a_call_that_a_new_rule_allows_closes_its_request(server, decision, expected_status):
    request = assert_approval_required(server, "write_box", **PRODUCTION)
    if decision != "pending":
        ApprovalService(server.person).approve(
            request, duration=timedelta(hours=1) if decision == "allowance" else None
        )
    server.rule("allow", environment="production")
    server.data("write_box", **PRODUCTION)
    assert server.audit()[0].get("approvalId") == (request if decision == "approved" else None)
    assert server.app.database.approvals.find(request).status == expected_status


def test_each_step_that_another_process_could_race_is_one_transaction(server, monkeypatch):
    def count_transactions(step):
        lock_state.reset_mock()
        step()
        return lock_state.call_count

    backend, locked, select_requests = server.app.database.backend, [], ApprovalRepository._select

    def record_executor(repository, *conditions):
        locked.append(isinstance(repository._executor, Transaction))
        return select_requests(repository, *conditions)

    monkeypatch.setattr(backend, "lock_state", lock_state := Mock(wraps=backend.lock_state))
    monkeypatch.setattr(ApprovalRepository, "_select", record_executor)
    request = build_request(server.agent, "ship")
    steps = [
        lambda: submit_request(server.agent, request),
        lambda: ApprovalService(server.person).deny(request.id),
        lambda: submit_request(server.agent, request),
        lambda: submit_request(server.agent, replace(request, id="apr_again")),
        lambda: server.approve("apr_again"),
        lambda: ApprovalService(server.agent).consume(request),
    ]
    assert ([count_transactions(step) for step in steps], all(locked)) == ([1] * 6, True)


HOUR = timedelta(hours=1)


@pytest.fixture
def service(server):
    return ApprovalService(server.person.replace_principal(requester="lead"))


def request_write(server, text="x"):
    return assert_approval_required(server, "write_box", **PRODUCTION, text=text)


def test_an_allowance_supersedes_the_pending_request_of_a_call_that_it_runs(server, service):
    first, second, third = (request_write(server, text) for text in "abc")
    service.approve(first, duration=HOUR)
    server.data("write_box", **PRODUCTION, text="b")
    assert [service.get(request).status for request in (first, second, third)] == [
        "approved",
        "superseded",
        "pending",
    ]
    for decide in (service.approve, service.deny):
        with pytest.raises(OfflocalError, match=r"already superseded\. The call already ran"):
            decide(second)
    service.deny(first)
    assert request_write(server, "b") != second
    assert len(server.changes) == 1


@pytest.mark.parametrize("duration", [None, HOUR])
def test_a_revocation_is_no_denial(server, service, duration):
    request = request_write(server)
    service.approve(request, duration=duration)
    other_service = ApprovalService(server.person.replace_principal(requester="manager"))
    other_service.deny(request, "Wrong button")
    revoked, entry = service.get(request), server.audit()[0]
    assert (revoked.status, revoked.decided_by, revoked.denial) == ("revoked", "lead", "Wrong button")
    assert describe_outcome(revoked) == "It was revoked by manager. It authorized no call."
    assert (entry["tool"], entry["actionSummary"]) == ("revoke", "Revoked by manager: Write x")
    assert (entry["result"], entry["errorMessage"], entry["approvalId"]) == (
        "success",
        "Wrong button",
        request,
    )
    assert request_write(server) != request


def test_a_denial_names_the_person_and_is_no_success(server, service):
    request = request_write(server)
    service.deny(request)
    entry = server.audit()[0]
    assert (entry["actionSummary"], entry["result"]) == ("Denied by lead: Write x", "not_executed")
    assert get_status(server, "write_box", **PRODUCTION, text="x") == "blocked"
    assert describe_outcome(service.get(request)) == "It was denied by lead. It authorized no call."


@pytest.mark.parametrize("ending", ["revocation", "expiry"])
def test_a_second_allowance_replaces_the_first(server, service, advance_clock, ending):
    first, second = (request_write(server, text) for text in "ab")
    service.approve(first, duration=8 * HOUR)
    service.approve(second, duration=HOUR)
    assert [allowance.id for allowance in service.list_open("approved")] == [second]
    assert describe_outcome(service.get(first)).startswith("It was replaced by a newer allowance.")
    service.deny(second) if ending == "revocation" else advance_clock(hours=1)
    request_write(server, "a")


def test_allowances_for_different_actions_are_independent(server, service):
    write, payment = request_write(server), assert_approval_required(server, "pay_box", **PRODUCTION)
    for request in (write, payment):
        service.approve(request, duration=HOUR)
    service.deny(write)
    assert get_status(server, "pay_box", **PRODUCTION) == "ok"


def test_a_calls_own_approval_is_used_before_an_allowance(server, service):
    allowance, own = (request_write(server, text) for text in "ab")
    service.approve(allowance, duration=HOUR)
    service.approve(own)
    for _ in range(3):
        server.data("write_box", **PRODUCTION, text="b")
    assert (service.get(own).status, service.get(own).use_count) == ("used", 1)
    assert describe_outcome(service.get(allowance)) == "It was approved by lead. It covered 2 calls."


@pytest.mark.parametrize(
    ("provider_response", "result", "description"),
    [
        (httpx.Response(200, json={}), "success", "ran and succeeded"),
        (httpx.Response(400), "error", "ran and failed"),
        (httpx.Response(500), "unknown", "outcome is unknown"),
    ],
)
def test_a_used_approval_has_the_result_of_its_call(server, service, provider_response, result, description):
    service.approve(request := request_write(server))
    server.api.responses = [provider_response]
    server.call("write_box", **PRODUCTION, text="x")
    used = service.get(request)
    assert (used.status, used.result, service.list_open("pending", "approved")) == ("used", result, [])
    with pytest.raises(OfflocalError, match=f"already used.*{description}"):
        service.deny(request)


def test_an_approval_of_a_builtin_tool_is_used_with_its_result(server, service):
    rule = {"effect": "allow", "match": {"tool": "write_box"}}
    service.approve(request := assert_approval_required(server, "set_policy_rule", **rule))
    assert get_status(server, "set_policy_rule", **rule) == "ok"
    assert (service.get(request).status, service.get(request).result) == ("used", "success")


def test_only_an_open_request_expires(server, service, advance_clock):
    requests = pending, approved, used, denied = [request_write(server, text) for text in "abcd"]
    service.approve(approved)
    service.approve(used)
    server.data("write_box", **PRODUCTION, text="c")
    service.deny(denied)
    advance_clock(days=2)
    assert [service.get(request).status for request in requests] == ["expired", "expired", "used", "denied"]
    assert describe_outcome(service.get(pending)) == "It has expired. It authorized no call."


def test_an_approver_may_deny(server):
    approver = RequestContext(server.app, Principal("test", Role.APPROVER))
    assert ApprovalService(approver).deny(request_write(server)).status == "denied"


def test_revoking_one_approval_leaves_an_allowance_in_force(server, service):
    allowance, single = (request_write(server, text) for text in "ab")
    service.approve(allowance, duration=HOUR)
    service.approve(single)
    service.deny(single)
    assert service.get(allowance).status == "approved"


def test_revoking_an_allowance_revokes_its_duplicates_from_format_1(server, service):
    first, second = (request_write(server, text) for text in "ab")
    service.approve(first, duration=HOUR)
    with server.person.transaction() as context:
        duplicate = context.store.approvals.find(second)
        context.store.approvals.update(duplicate, status="approved", is_allowance=True)
    service.deny(first)
    assert (service.get(second).status, service.get(second).revoked_by) == ("revoked", "lead")


def test_revoking_a_token_names_who_revoked_its_requests(server, service):
    server.agent = server.agent.replace_principal(requester="ci")
    request = request_write(server)
    service.revoke_for_token("ci")
    assert (service.get(request).status, service.get(request).revoked_by) == ("revoked", "lead")


@pytest.mark.parametrize(
    ("environment", "expected"), [(None, {"pending", "approved", "dev", "rule"}), ("dev", {"dev", "rule"})]
)
def test_revoking_for_a_project_closes_only_its_requests(server, service, environment, expected):
    requests = {"pending": request_write(server, "a"), "approved": request_write(server, "b")}
    service.approve(requests["approved"])
    requests["rule"] = assert_approval_required(
        server, "set_policy_rule", effect="allow", match={"project": "acme-crm"}
    )
    for name, project in (("dev", "acme-crm"), ("other", "other")):
        map_as_agent(server, {"id": name}, project=project)
        requests[name] = assert_approval_required(server, "write_box", project=project, environment="dev")
    service.revoke_for_project("acme-crm", environment)
    revoked = {
        name: service.get(request)
        for name, request in requests.items()
        if service.get(request).status == "revoked"
    }
    assert {name: request.revoked_by for name, request in revoked.items()} == dict.fromkeys(expected, "lead")


def test_only_an_admin_confirms_a_mapping(server, service):
    mapping = server.map("box", "dev", {"id": "box_dev"}, by_agent=True)
    with pytest.raises(OfflocalError, match="Only a person"):
        ApprovalService(server.agent).confirm_mapping(mapping)
    service.confirm_mapping(mapping)
    assert get_status(server, "write_box", environment="dev") == "ok"
