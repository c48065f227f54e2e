"""Reading and searching the audit log."""

import pytest

from offlocal.approvals.service import ApprovalService
from offlocal.audit.recorder import AuditRecorder, AuditScope
from offlocal.models.audit import AuditFilter
from tests.support.calls import PRODUCTION, assert_approval_required


def test_the_audit_log_pages_without_a_gap(build_server):
    server = build_server(OFFLOCAL_MAX_RESULT_BYTES="1500")
    entries, page = [], {"next_cursor": None}
    while "next_cursor" in page:
        page = server.call("list_audit_log", cursor=page["next_cursor"])
        entries += page["entries"]
    assert entries == server.audit()


def test_search_finds_approver_names_and_approval_ids(server):
    def search_tools(query):
        return [entry["tool"] for entry in server.call("list_audit_log", query=query)["entries"]]

    approved, denied = (
        assert_approval_required(server, "write_box", **PRODUCTION, text=text) for text in "ab"
    )
    ApprovalService(server.person.replace_principal(requester="reviewer")).approve(approved)
    ApprovalService(server.person.replace_principal(requester="manager")).deny(denied, "Code freeze")
    server.data("write_box", **PRODUCTION, text="a")
    assert search_tools("Reviewer") == ["write_box", "approve"]
    assert search_tools(approved) == ["write_box", "approve", "write_box"]
    assert search_tools("manager") == search_tools("code freeze") == ["deny"]


@pytest.mark.parametrize("text", ['"quoted"', "a\\b", "100%", "a_b", "数据", "two\nlines", "a\tb"])
def test_search_reads_its_text_literally_in_the_details(admin, text):
    recorder = AuditRecorder(admin)
    entry = recorder.record("tool", "first", "success", AuditScope(), details={"sql": f"select {text};"})
    recorder.record("tool", "second", "success", AuditScope(), details={"sql": "quoted 1000 aXb two lines"})
    assert admin.store.audit.list_entries(AuditFilter(text=text), 10) == [entry]
