import html
import re

from offlocal.approvals.service import ApprovalService


def update_request(harness, approval_id, **values):
    with harness.person.transaction() as context:
        context.store.approvals.update(ApprovalService(context).get(approval_id), **values)


def test_a_card_leaves_out_only_what_it_shows_elsewhere(harness, client):
    approval_id = harness.call_tool("create_vercel_deployment", environment="production")["approval_id"]
    approval = ApprovalService(harness.person).get(approval_id)
    preview = {**approval.preview, "action": "More than the summary", "patch": "one\n\ud800two", "rows": 0}
    update_request(harness, approval.id, preview=preview)
    card = client.get(f"/approvals/{approval_id}/card").text
    for expected_text in (
        "acme-crm",
        "More than the summary",
        "two</pre>",
        ">0<",
        preview["commit"],
        *preview["side_effects"],
    ):
        assert expected_text in card


def test_allowing_for_an_hour_covers_repeats_until_it_is_revoked(harness, client):
    def set_variable(value):
        return harness.call_tool("set_vercel_env_var", environment="production", key="MODE", value=value)

    approval_id = set_variable("first-secret-value")["approval_id"]
    assert "first-secret-value" not in client.get("/approvals").text
    client.post(f"/approvals/{approval_id}/allow")
    assert set_variable("second-value")["status"] == "ok"
    assert "Revoke" in client.get("/approvals").text
    client.post(f"/approvals/{approval_id}/revoke")
    assert set_variable("third-value")["status"] == "approval_required"


def test_a_request_is_decided_once_and_not_after_it_expired(harness, client):
    first, second = (
        harness.call_tool("set_vercel_env_var", environment="production", key=key, value="x")["approval_id"]
        for key in "AB"
    )
    client.post(f"/approvals/{first}/deny")
    assert "already denied" in client.post(f"/approvals/{first}/approve").text
    update_request(harness, second, expires_at="2020-01-01T00:00:00.000Z")
    page = client.get(f"/approvals/{second}").text
    assert "Expired" in page and "Approve once" not in page


def test_a_card_shows_empty_values_and_highlights_warnings(harness, client):
    approval_id = harness.call_tool("create_vercel_deployment", environment="production")["approval_id"]
    preview = {
        "body": {"only_tenant": "", "parent": None, "tags": []},
        "warning": "Test key",
        "cannot_be_undone": "Rows",
    }
    update_request(harness, approval_id, preview=preview)
    card = html.unescape(client.get(f"/approvals/{approval_id}/card").text)
    assert re.findall(r'verbatim">([^<]*)', card) == [
        "Test key",
        "Rows",
        "create_vercel_deployment",
        '""',
        "null",
        "[]",
    ]
    assert re.findall(r'error highlight"><strong>([^<]*)', card) == ["Warning", "Cannot be undone"]


def test_a_request_shows_its_true_status_and_whether_it_ran(harness, client):
    def set_variable(key):
        return harness.call_tool("set_vercel_env_var", environment="production", key=key, value="x")

    used_id, revoked_id, denied_id = (set_variable(key)["approval_id"] for key in "ABC")
    for approval_id in (used_id, revoked_id):
        client.post(f"/approvals/{approval_id}/approve")
    set_variable("A")
    assert "already approved" in client.post(f"/approvals/{revoked_id}/deny").text
    client.post(f"/approvals/{revoked_id}/revoke")
    client.post(f"/approvals/{denied_id}/deny")
    for approval_id, badge, outcome in [
        (used_id, "Used", "The call ran and succeeded."),
        (revoked_id, "Revoked", "It authorized no call."),
        (denied_id, "Denied", "It authorized no call."),
    ]:
        card = client.get(f"/approvals/{approval_id}/card").text
        assert f">{badge}<" in card and outcome in card and "<button" not in card
    assert "调用已执行并成功" in client.get(f"/approvals/{used_id}", headers={"accept-language": "zh"}).text
    audit_page = client.get("/audit").text
    assert re.findall(r'<span><span class="pill \w+">([^<]*)', audit_page)[:2] == ["Denied", "Revoked"]
    assert "<dt>Arguments</dt>" in audit_page and "actionSummary" not in audit_page
