"""Responses and audit entries, field by field."""

from unittest.mock import ANY, Mock

import httpx
import pytest

from offlocal.approvals.service import ApprovalService
from offlocal.errors import StoreError
from offlocal.models.audit import AuditFilter
from offlocal.store.repositories.audit import AuditRepository
from offlocal.store.repositories.catalog import CatalogRepository
from tests.support import box_provider
from tests.support.calls import PRODUCTION, STAGING, assert_approval_required


def get_last_entry(server):
    """Without what every entry has."""
    common_fields = ("id", "timestamp", "agent", "requester")
    return {name: value for name, value in server.audit()[0].items() if name not in common_fields}


BOX_SCOPE = {"projectSlug": "acme-crm", "environment": "production", "provider": "box"}


def test_a_request_from_its_submission_to_its_use(build_server):
    server, announced = build_server(USER="ada"), []
    server.app.approval_listeners.append(announced.append)
    response = server.call("write_box", **PRODUCTION)
    request, call = response["approval_id"], {**PRODUCTION, "provider": "box", "action": "write_box"}
    approval_fields = {"policy_decision": "approval_required", "executed": False, "approval_id": request}
    assert response == {
        "status": "approval_required",
        **call,
        **approval_fields,
        "reason": ANY,
        "suggested_next_step": ANY,
    }
    entry = {**BOX_SCOPE, "approvalId": request}
    write = {"tool": "write_box", "actionSummary": "Write x", "providerResource": "box_prod"}
    write |= {**entry, "policyDecision": "approval_required"}
    assert get_last_entry(server) == {**write, "result": "not_executed", "errorMessage": response["reason"]}
    assert_approval_required(server, "write_box", **PRODUCTION)
    assert [(stored.id, stored.project, stored.environment, stored.provider) for stored in announced] == [
        (request, *BOX_SCOPE.values())
    ]
    server.approve(request)
    approver_fields = {"result": "success", "approvedBy": "ada", "approvedVia": "test"}
    assert get_last_entry(server) == {
        **entry,
        **approver_fields,
        "tool": "approve",
        "actionSummary": "Approved: Write x",
    }
    result_fields = {"policy_decision": "approval_required", "executed": True, "data": {"done": True}}
    assert server.call("write_box", **PRODUCTION) == {"status": "ok", **call, **result_fields}
    assert get_last_entry(server) == write | approver_fields


def test_a_denial_is_audited_with_its_reason(build_server):
    server = build_server(USERNAME="ada")
    ApprovalService(server.person).deny(
        assert_approval_required(server, "write_box", **PRODUCTION), f"No {box_provider.TOKEN}"
    )
    assert get_last_entry(server)["errorMessage"] == "No [REDACTED]"
    response = server.call("write_box", **PRODUCTION)
    assert response["reason"].endswith("was denied by ada: No [REDACTED]")
    assert response["policy_decision"] == "approval_required"


def test_a_call_without_a_target_names_as_much_of_its_scope_as_exists(server):
    failure = {"status": "error", "executed": False, "error": ANY, "suggested_next_step": ANY}
    response = server.call("read_box", **PRODUCTION, nonsense=1)
    assert response == {**failure, **PRODUCTION, "provider": "box", "action": "read_box"}
    entry = {"tool": "read_box", "actionSummary": ANY, "result": "error", "errorMessage": response["error"]}
    assert get_last_entry(server) == BOX_SCOPE | entry
    assert server.call("nonsense", project=7, environment="qa") == {**failure, "project": "acme-crm"}
    assert server.call("nonsense", project="other") == failure


def test_a_request_for_a_core_tool_is_audited(server):
    request = ApprovalService(server.person).get(
        assert_approval_required(server, "set_policy_rule", effect="allow", match={})
    )
    assert (get_last_entry(server)["approvalId"], get_last_entry(server)["actionSummary"]) == (
        request.id,
        request.summary,
    )
    assert request.scope is None


def test_a_store_that_has_failed_is_not_waited_for_again(server, monkeypatch):
    catalog, append = Mock(side_effect=StoreError("Locked.")), Mock(side_effect=StoreError("Full."))
    monkeypatch.setattr(AuditRepository, "append", append)
    assert "no argument" in server.call("read_box", nonsense=1)["error"]
    monkeypatch.setattr(CatalogRepository, "load_with_state", catalog)
    assert server.call("read_box", **STAGING)["error"] == "Locked."
    assert (catalog.call_count, append.call_count) == (1, 1)


def test_a_read_is_summarized_by_its_arguments(server):
    server.call("read_box", **STAGING, filePath="a")
    assert server.audit()[0]["actionSummary"] == 'read_box {"file_path":"a"}'


def test_only_what_may_have_changed_something_is_listed_as_a_change(server):
    server.intercept(lambda request: httpx.Response(400) if b"refused" in request.content else None)
    entries, audit_filter = [], AuditFilter(provider="box", changes_only=True, text="Write")
    server.intercept(
        lambda request: (
            entries.extend(server.app.database.audit.list_entries(audit_filter, 9))
            if b"made" in request.content
            else None
        )
    )
    for text in ("made", "refused"):
        server.call("write_box", **STAGING, text=text)
    server.data("read_box", **STAGING, file_path="Write")
    assert [entry.summary for entry in entries + server.app.database.audit.list_entries(audit_filter, 9)] == [
        "Write made"
    ] * 2


@pytest.mark.parametrize(
    ("tool", "expected_durability"), [("read_box", [False]), ("nonsense", [False]), ("write_box", [True] * 2)]
)
def test_only_a_change_commits_durably(server, monkeypatch, tool, expected_durability):
    backend = server.app.database.backend
    monkeypatch.setattr(backend, "lock_state", lock_state := Mock(wraps=backend.lock_state))
    server.call(tool, **STAGING)
    assert [call.kwargs["durable"] for call in lock_state.call_args_list] == expected_durability


def test_a_dry_run_says_who_decided(server):
    response = server.call("perform_action", **STAGING, action="write_box", dry_run=True)
    expected_data = {
        "reason": ANY,
        "decided_by": "default:change",
        "resource": {"id": "box_stage"},
        "preview": ANY,
    }
    assert (response["data"], "untrusted" in response) == (expected_data, False)
