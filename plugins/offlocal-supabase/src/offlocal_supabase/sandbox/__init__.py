"""An emulation of Supabase that holds the sample project."""

from offlocal.plugin.sandbox import PROJECT, Fault, SandboxPart, Scene, Step
from offlocal_supabase.sandbox.api import create_application
from offlocal_supabase.sandbox.database import SqliteRunner
from offlocal_supabase.sandbox.state import SEED_SCRIPT, SandboxProject

_TOKEN = "sbp_" + "5a" * 20
_SELECT = Step("query_supabase", {"sql": "SELECT id, name, plan FROM customers ORDER BY id"})
_MIGRATION = {"name": "add_reminders", "sql": "CREATE TABLE reminders (id integer PRIMARY KEY, due date)"}
_TOUR = [
    Step("list_supabase_projects"),
    Step("get_supabase_project_context"),
    Step("query_supabase", {"sql": "UPDATE customers SET plan = 'pro' WHERE id = 2 RETURNING id"}),
    _SELECT,
    Step(
        "apply_supabase_migration",
        {"name": "add_phone", "sql": "ALTER TABLE customers ADD COLUMN phone text"},
    ),
    Step("list_supabase_migrations"),
    Step("list_supabase_tables"),
    Step("get_supabase_table", {"table": "customers"}),
    Step("get_supabase_types"),
    Step("get_supabase_logs"),
    Step("get_supabase_request_counts"),
    Step("get_supabase_disk"),
    Step("list_supabase_advisors"),
    Step("list_supabase_health_advisors"),
    Step("list_supabase_functions"),
    Step(
        "get_supabase_function",
        lambda results: {"slug": results["list_supabase_functions"]["functions"][0]["slug"]},
    ),
    Step("set_supabase_secret", {"key": "MAIL_API_KEY", "value": "sandbox-mail-" + "value"}),
    Step("list_supabase_secrets"),
    Step("create_supabase_branch", {"name": "try-invoices"}),
    Step("list_supabase_branches"),
    *(
        Step(action, lambda results: {"name": results["create_supabase_branch"]["project_ref"]})
        for action in ("merge_supabase_branch", "delete_supabase_branch")
    ),
    Step("delete_supabase_secret", {"key": "MAIL_API_KEY"}),
    Step("deploy_supabase_function", {"slug": "ping", "source": 'Deno.serve(() => new Response("pong"));'}),
    Step("restore_supabase_project"),
]


def build_sandbox() -> SandboxPart:
    """`state` holds each environment's project. Set a project's `run_sql` to use another database."""
    staging = SandboxProject("acmecrmstagingdbabcd", f"{PROJECT}-staging", SqliteRunner(SEED_SCRIPT))
    production = SandboxProject("acmecrmproductiondba", f"{PROJECT}-production", SqliteRunner(SEED_SCRIPT))
    projects = {"staging": staging, "production": production}
    return SandboxPart(
        create_application(_TOKEN, {project.ref: project for project in projects.values()}),
        credentials={"SUPABASE_ACCESS_TOKEN": _TOKEN},
        mappings={name: {"projectRef": project.ref} for name, project in projects.items()},
        tour=_TOUR,
        faults={
            "paused_database": Fault(staging.pause, "database_paused"),
            "unapplied_migration": Fault(staging.revert_last_migration, "unapplied_migration"),
            "full_disk": Fault(staging.fill_disk, "database_read_only"),
            "unhealthy_service": Fault(staging.fail_auth_service, "service_unhealthy"),
        },
        scenes=[
            Scene(45, "Query the staging database", _SELECT),
            Scene(
                50, "Try to drop a table", Step("query_supabase", {"sql": "DROP TABLE customers"}), "blocked"
            ),
            Scene(72, "A new feature needs a table in staging", Step("apply_supabase_migration", _MIGRATION)),
        ],
        state=projects,
    )
