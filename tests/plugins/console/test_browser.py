"""The pages in real Chromium."""

import asyncio
import json
import re
import shlex
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import patch

import psutil
import pytest
from playwright.sync_api import expect, sync_playwright

from offlocal.approvals.service import ApprovalService
from offlocal.change_sets import runner
from offlocal.deployments.deploy import follow_deployment
from offlocal.projects import rules
from offlocal.teams import tokens
from offlocal_vercel import provider as vercel
from tests.plugins.console.releases import INCIDENT_ERROR, add_incident, answer_probes, build_release
from tests.plugins.console.screenshots import PAGES
from tests.plugins.gateway.conftest import FakeServer

DEPLOY = {"environment": "production"}
expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("chromium")):
        pytest.skip("chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def anonymous_page(browser):
    """It fails the test if it violates the content policy, throws, or sends a request outside loopback."""
    page, errors = browser.new_page(), []
    page.on("pageerror", errors.append)
    page.on("console", lambda line: "Content Security Policy" in line.text and errors.append(line.text))
    page.on("request", lambda item: item.url.startswith("http://127.0.0.1:") or errors.append(item.url))
    yield page
    page.context.close()
    assert errors == []


@pytest.fixture
def page(harness, anonymous_page):
    anonymous_page.goto(harness.console.create_sign_in_link())
    anonymous_page.wait_for_url("**/approvals")
    anonymous_page.locator("#content").wait_for()
    return anonymous_page


def test_a_production_deploy_waits_a_click_approves_it_and_it_runs_once(harness, page):
    expect(page.get_by_text("Nothing is waiting")).to_be_visible()
    assert harness.call_tool("create_vercel_deployment", **DEPLOY)["status"] == "approval_required"
    expect(page.get_by_role("article")).to_contain_text("It takes over production traffic")
    expect(page).to_have_title(re.compile(r"^\(1\)"))
    assert harness.server.changes == []
    page.get_by_role("button", name="Approve once").click()
    expect(page.get_by_text("It runs once")).to_be_visible()
    statuses = [harness.call_tool("create_vercel_deployment", **DEPLOY)["status"] for _ in range(2)]
    assert statuses == ["ok", "approval_required"] and len(harness.server.changes) == 1
    assert [item["approvedVia"] for item in harness.server.audit() if item["tool"] == "approve"] == [
        "console"
    ]


def test_the_refusals_link_leads_to_a_denial_by_keyboard_that_the_agent_reads(harness, page):
    link = re.search(
        r"http://\S+", harness.call_tool("create_vercel_deployment", **DEPLOY)["suggested_next_step"]
    )[0]
    page.goto(link)
    expect(page.get_by_role("button", name="Deny")).to_be_enabled()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    for _ in range(5):  # Back, the title, two buttons, the reason.
        page.keyboard.press("Tab")
    page.keyboard.type("Not before Monday")
    page.keyboard.press("Enter")
    expect(page.get_by_role("article")).to_contain_text("Denied")
    assert "Not before Monday" in harness.call_tool("create_vercel_deployment", **DEPLOY)["reason"]


def test_a_request_decided_elsewhere_keeps_its_position(harness, page):
    first, second = (
        harness.call_tool("set_vercel_env_var", key=key, value="x", **DEPLOY)["approval_id"] for key in "AB"
    )
    page.reload()
    expect(page.get_by_role("article")).to_have_count(2)
    before = page.locator(f"#{second}").bounding_box()
    ApprovalService(harness.person).deny(first)
    expect(page.locator(f"#{first}").get_by_text("no longer needs a decision")).to_be_visible()
    assert page.locator(f"#{second}").bounding_box() == before


def test_a_refused_form_keeps_what_was_typed(harness, page):
    page.goto(f"{harness.url}/policy")
    page.get_by_role("button", name="Add a rule").click()
    page.get_by_label("Description").fill("Release freeze")
    page.get_by_label("Expires").fill("soon")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("expires_at")
    page.get_by_label("Expires").fill("2h")
    page.keyboard.press("Enter")
    expect(page.get_by_text("The rule was added")).to_be_visible()
    page.get_by_role("button", name="Blocked").first.click()
    expect(page.locator(":popover-open")).to_contain_text("(Release freeze) blocks read")
    page.keyboard.press("Escape")
    page.once("dialog", lambda dialog: dialog.dismiss())
    page.get_by_role("button", name="Remove").click()
    assert len(rules.list_active_rules(harness.person)) == 1


def test_every_page_fits_a_phone_in_chinese_and_dark(harness, page):
    harness.call_tool("create_vercel_deployment", **DEPLOY)
    page.set_viewport_size({"width": 360, "height": 700})
    page.get_by_label("Light or dark").click()
    page.get_by_role("button", name="简体中文").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("审批")
    for name in PAGES:
        page.goto(f"{harness.url}/{name}")
        expect(page.locator("#content")).to_be_visible()
        expect(page.locator("[data-load]:not([data-loaded])")).to_have_count(0)
        script = "[document.documentElement.scrollWidth, getComputedStyle(document.body).colorScheme]"
        assert page.evaluate(script) == [360, "dark"], name


def test_a_team_member_signs_in_at_a_requests_link(start_console, postgres, anonymous_page):
    team = start_console(vercel, environ={"OFFLOCAL_DATABASE_URL": postgres.create_database()})
    approval_id = team.call_tool("create_vercel_deployment", **DEPLOY)["approval_id"]
    anonymous_page.goto(f"{team.url}/approvals/{approval_id}")
    anonymous_page.get_by_label("token").fill(tokens.create_token(team.person, "reviewer", "approver")[1])
    anonymous_page.keyboard.press("Enter")
    anonymous_page.get_by_role("button", name="Approve once").click()
    expect(anonymous_page.get_by_text("It was approved by reviewer")).to_be_visible()


def test_a_typed_reason_survives_deciding_another_request(harness, page):
    first, second = (
        page.locator(
            "#" + harness.call_tool("set_vercel_env_var", key=key, value="x", **DEPLOY)["approval_id"]
        )
        for key in "AB"
    )
    second.get_by_label("Reason").fill("Not before Monday")
    first.get_by_role("button", name="Approve once").click()
    expect(page.get_by_text("It runs once")).to_be_visible()
    expect(second.get_by_label("Reason")).to_have_value("Not before Monday")


def test_start_and_copy_need_saved_settings_and_an_exit_is_shown(harness, page, port):
    harness.console.server.save_variables(
        {"MCP_MODE": "write", "MCP_TRANSPORT": "streamable-http", "HTTP_PORT": port}
    )
    page.goto(f"{harness.url}/server")
    page.get_by_label("Read only").check()
    expect(page.get_by_role("button", name="Start")).to_be_disabled()
    expect(page.get_by_role("button", name="Copy")).to_be_hidden()
    page.get_by_role("button", name="Save").click()
    page.get_by_role("button", name="Start").click()
    expect(page.get_by_text("Running", exact=True)).to_be_visible(timeout=60_000)
    server_process = psutil.Process(harness.console.server.process._process.pid)
    assert server_process.environ()["MCP_MODE"] == "read"
    server_process.kill()
    expect(page.get_by_text("Exited with code")).to_be_visible()


def test_the_browser_holds_no_cookie_and_downloads_the_filtered_export(harness, page):
    page.goto(f"{harness.url}/audit?q=Created+the+project")
    with page.expect_download() as download:
        page.get_by_role("button", name="JSON").click()
    assert [entry["tool"] for entry in json.loads(download.value.path().read_bytes())] == ["create_project"]
    assert page.context.cookies() == []


def test_changing_a_kind_asks_for_confirmation(harness, page):
    page.goto(f"{harness.url}{harness.get_environment_path('production')}/settings")
    page.get_by_label("Kind").select_option("staging")
    with page.expect_event("dialog") as dialog:
        page.get_by_role("button", name="Save").click(no_wait_after=True)
    assert harness.get_environment("production").environment.kind == "production"
    dialog.value.accept()
    expect(page.get_by_text("The environment was saved")).to_be_visible()
    assert harness.get_environment("production").environment.kind == "staging"


def test_an_approved_change_set_is_followed_without_a_reload(harness, page):
    release = build_release(steps=build_release()["steps"][1:])
    probe_gate = threading.Event()

    async def wait_for_gate(*arguments):
        await asyncio.to_thread(probe_gate.wait, 20)
        return await follow_deployment(*arguments)

    answer_probes(harness)
    harness.call_tool("apply_change_set", **release)
    page.get_by_role("button", name="Approve once").click()
    expect(page.get_by_text("It starts when the agent repeats the call")).to_be_visible()
    with patch.object(runner, "follow_deployment", wait_for_gate), ThreadPoolExecutor() as executor:
        executor.submit(harness.call_tool, "apply_change_set", **release)
        expect(page.locator(".steps .pill")).to_have_text(["Succeeded", "Verifying"])
        probe_gate.set()
        expect(page.locator(".steps .pill")).to_have_text(["Succeeded", "Succeeded", "Healthy"])


def test_the_timeline_is_filtered_and_downloaded(harness, page):
    add_incident(harness)
    page.goto(f"{harness.url}/projects")
    page.get_by_role("link", name="Timeline production").click()
    expect(page.locator(".events")).to_contain_text(INCIDENT_ERROR)
    with page.expect_download() as download:
        page.get_by_role("button", name="Markdown").click()
    assert download.value.suggested_filename.startswith("timeline-acme-crm-production-")
    assert INCIDENT_ERROR in download.value.path().read_text(encoding="utf-8")
    page.get_by_label("Since").fill("5h")
    page.get_by_label("Until").fill("4h")
    page.get_by_role("button", name="Show").click()
    expect(page.get_by_text("No event was found")).to_be_visible()


def test_an_upstream_is_reviewed_added_and_removed(page, harness, tmp_path):
    page.goto(f"{harness.url}/upstreams")
    page.locator("[name=name]").fill("fake")
    page.locator("[name=command]").fill(shlex.join(FakeServer(tmp_path / "server").command))
    page.get_by_role("button", name="Connect and list its tools").click()
    page.get_by_role("button", name="Accept and add").click()
    expect(page.get_by_text("fake_delete_item")).to_be_visible()
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Remove").click()
    expect(page.get_by_text("The upstream and its mappings were removed.")).to_be_visible()
