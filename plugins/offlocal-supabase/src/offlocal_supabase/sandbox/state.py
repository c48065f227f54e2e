"""The state of a sandbox project, and the faults that can be injected into it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import count
from typing import Any

from offlocal.plugin import now
from offlocal_supabase.sandbox.database import SqlRunner
from offlocal_supabase.sandbox.logs import LogRow

CREATED_AT = "2026-03-02T09:00:00Z"
SEED_SCRIPT = """
create table customers (id integer primary key, name text not null, email text not null, plan text not null);
create table deals (id integer primary key, customer_id integer not null, amount integer, stage text);
insert into customers values
  (1, 'Example Bakery', 'bakery@example.com', 'pro'),
  (2, 'Example Garage', 'garage@example.com', 'starter'),
  (3, 'Example Studio', 'studio@example.com', 'pro');
insert into deals values (1, 1, 4900, 'won'), (2, 3, 12000, 'open');
"""
_MIGRATIONS = {
    "20260302090000": "create_customers",
    "20260309090000": "create_deals",
    "20260316090000": "add_deal_stage",
}
_FUNCTION = {
    "id": "6f1d7c52-0000-4000-8000-000000000001",
    "slug": "send-welcome",
    "name": "send-welcome",
    "status": "ACTIVE",
    "version": 3,
    "created_at": 1_772_442_000_000,
    "updated_at": 1_773_651_600_000,
    "verify_jwt": True,
    "entrypoint_path": "supabase/functions/send-welcome/index.ts",
}
_LINTS = [
    {
        "name": "rls_disabled_in_public",
        "category": "SECURITY",
        "level": "ERROR",
        "title": "RLS disabled in public",
        "detail": "Table public.deals has no row level security.",
    },
    {
        "name": "unindexed_foreign_keys",
        "category": "PERFORMANCE",
        "level": "INFO",
        "title": "Unindexed foreign keys",
        "detail": "No index covers public.deals.customer_id.",
    },
]


@dataclass(slots=True)
class SandboxProject:
    """A project, or a branch of one."""

    ref: str
    name: str
    run_sql: SqlRunner
    status: str = "ACTIVE_HEALTHY"
    service_errors: dict[str, str] = field(default_factory=dict)
    migrations: dict[str, str] = field(default_factory=_MIGRATIONS.copy)
    idempotency_keys: set[str] = field(default_factory=set)
    secrets: dict[str, str] = field(default_factory=lambda: {"MAIL_FROM": "crm@example.com"})
    parent_ref: str | None = None
    """Set for a branch."""
    branches: list[dict[str, Any]] = field(default_factory=list)
    log_request_times: list[datetime] = field(default_factory=list)
    logs: list[LogRow] = field(default_factory=list)
    is_read_only: bool = False
    disk_used_percent: float = 30
    lints: list[dict[str, str]] = field(default_factory=lambda: list(_LINTS))
    """Each has name, category, level, title and detail."""
    migration_statements: dict[str, list[str]] = field(default_factory=dict)
    """By version. A record that was repaired into the history has none."""
    secret_update_times: dict[str, str] = field(default_factory=dict)
    function_files: dict[str, dict[str, bytes]] = field(default_factory=dict)
    branch_numbers: Iterator[int] = field(default_factory=lambda: count(1))
    functions: dict[str, dict[str, Any]] = field(default_factory=lambda: {"send-welcome": dict(_FUNCTION)})

    def __post_init__(self) -> None:
        self.add_log_line(
            "postgres_logs", "checkpoint complete", {"parsed.error_severity": "LOG"}, minutes_ago=9
        )
        self.add_log_line(
            "edge_logs", "GET | 200 | /rest/v1/customers", {"response.status_code": "200"}, minutes_ago=4
        )

    def add_log_line(
        self, source: str, message: str, attributes: dict[str, str], minutes_ago: float = 1
    ) -> None:
        self.logs.append(LogRow(now() - timedelta(minutes=minutes_ago), source, message, attributes))

    def pause(self) -> None:
        self.status = "INACTIVE"

    def fill_disk(self) -> None:
        self.is_read_only, self.disk_used_percent = True, 96

    def revert_last_migration(self) -> None:
        del self.migrations["20260316090000"]
        self.run_sql("alter table deals drop column stage", [], False)
        self.add_log_line(
            "postgres_logs", "column deals.stage does not exist", {"parsed.error_severity": "ERROR"}
        )

    def fail_auth_service(self) -> None:
        self.service_errors["auth"] = "The auth server did not answer its health check."
        self.add_log_line("auth_logs", "request timed out", {"level": "info", "status": "504"})
