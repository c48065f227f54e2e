"""Screenshots of the console over the sandbox.

`python -m tests.plugins.console.screenshots` renews those in docs/images. Given a directory, it saves every
page there instead: empty and full, wide and narrow, light and dark, in both languages.
"""

import random
import shutil
import sys
import tempfile
from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta
from importlib import import_module
from pathlib import Path

from playwright.sync_api import sync_playwright

from offlocal.projects import notes
from offlocal.testing.server import GuardedServer
from offlocal.utils.times import iso, now
from tests.plugins.console.harness import ConsoleHarness
from tests.plugins.console.releases import add_incident, answer_probes, apply_approved, build_release
from tests.support.audit import append_entry, build_entry

PLUGINS = ("github", "railway", "repo", "stripe", "supabase", "vercel")
PAGES = (
    "approvals",
    "projects",
    "change-sets",
    "upstreams",
    "policy",
    "audit",
    "server",
    "chatgpt",
    "logs",
    "about",
)
VARIANTS = {
    "wide-light-en": (1280, "light", "en"),
    "wide-dark-zh": (1280, "dark", "zh-CN"),
    "narrow-dark-en": (390, "dark", "en"),
    "narrow-light-zh": (390, "light", "zh-CN"),
}


def populate_sample_data(harness):
    """Add audit entries, a production incident, a failed staging deployment and pending requests."""
    server, generator = harness.server, random.Random(1)
    agent = server.agent.replace_principal(agent="claude-code")
    with server.app.database.transaction() as transaction:
        for minutes in sorted((int(generator.triangular(0, 2800, 500)) for _ in range(600)), reverse=True):
            result = generator.choices(["success", "not_executed", "error"], [20, 3, 1])[0]
            entry = build_entry(
                agent, "get_app_logs", "Read the logs", result, project="acme-crm", environment="staging"
            )
            append_entry(transaction, replace(entry, timestamp=iso(now() - timedelta(minutes=minutes))))
    add_incident(harness)
    server.parts["vercel"].faults["missing_variable"].plant()
    server.rule("block", provider="stripe", capability="write", environment="staging")
    server.map("github", "staging", {"owner": "acme", "repo": "crm", "branch": "staging"}, by_agent=True)
    project = harness.get_environment("staging").project
    notes.write_note(
        server.person.replace_principal(agent="console"),
        project,
        "staging",
        "Seed data resets nightly at 02:00 UTC.",
        ["db"],
    )
    harness.call_tool("create_vercel_deployment", agent, environment="production")
    sql = "update contacts\n   set name = 'Example Ltd'\n where id = 42"
    harness.call_tool(
        "query_supabase", agent.replace_principal(agent="cursor"), environment="production", sql=sql
    )


def populate_releases(harness):
    """Add a change set that was rolled back and a pending one. Return the names of their pages by path."""
    answer_probes(harness)["status_code"] = 500
    rolled_back = apply_approved(
        harness, build_release("Release exports", "create table exports (id int)", "exports")
    )
    approval_id = harness.call_tool("apply_change_set", **build_release())["approval_id"]
    return {
        f"{harness.get_environment_path('production')}/timeline?since=6h": "timeline",
        f"/change-sets/{rolled_back['id']}": "change-set",
        f"/approvals/{approval_id}": "change-set-request",
    }


@contextmanager
def start_sample_console(*, has_data):
    with tempfile.TemporaryDirectory() as directory:
        providers = [import_module(f"offlocal_{name}").provider for name in PLUGINS]
        server = GuardedServer(*providers, directory=Path(directory), sandbox=has_data)
        harness = ConsoleHarness(server, Path(directory) / "preferences.json")
        try:
            if has_data:
                populate_sample_data(harness)
            yield harness
        finally:
            harness.close()


def capture_pages(harness, variant, output_paths, *, full_page=True):
    width, scheme, language = VARIANTS[variant]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(
            viewport={"width": width, "height": 840}, color_scheme=scheme, locale=language
        )
        page.goto(harness.console.create_sign_in_link())
        page.wait_for_url("**/approvals")
        for path, output_path in output_paths.items():
            page.goto(harness.url + path)
            page.locator("main:not([hidden])").wait_for()
            page.locator("[data-load]:not([data-loaded]), .request button:disabled").first.wait_for(
                state="detached"
            )
            page.screenshot(path=output_path, full_page=full_page)


def main():
    if len(sys.argv) == 1:
        with start_sample_console(has_data=True) as harness:
            output_paths = {f"/{name}": f"docs/images/{name}.png" for name in PAGES[:2]}
            capture_pages(harness, "wide-light-en", output_paths, full_page=False)
            output_paths = {next(iter(populate_releases(harness))): "docs/images/timeline.png"}
            return capture_pages(harness, "wide-light-en", output_paths, full_page=False)
    for state in ("full", "empty"):
        with start_sample_console(has_data=state == "full") as harness:
            paths = {f"/{name}": name for name in (*PAGES, "sign-in")}
            if state == "full":
                base_path, mapping = (
                    harness.get_environment_path("staging"),
                    harness.list_mappings("staging", "vercel")[0],
                )
                paths |= {
                    f"{base_path}/diagnosis": "diagnosis",
                    f"{base_path}/mappings/{mapping.id}": "mapping",
                }
                paths |= {f"{base_path}/settings": "environment", "/projects/acme-crm/settings": "project"}
                paths |= populate_releases(harness)
            for variant in VARIANTS:
                capture_pages(
                    harness,
                    variant,
                    {path: f"{sys.argv[1]}/{state}-{variant}-{name}.png" for path, name in paths.items()},
                )
    return None


if __name__ == "__main__":
    main()
