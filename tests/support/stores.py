"""A store's location, and sample records of every kind."""

import sqlite3
from contextlib import ExitStack, closing

import psycopg
from sqlalchemy import inspect, select

from offlocal.application import Application
from offlocal.approvals.binding import ApprovalBinding
from offlocal.approvals.service import ApprovalService
from offlocal.audit.recorder import AuditScope
from offlocal.auth.principal import Principal
from offlocal.context import RequestContext
from offlocal.guard.refusals import submit_request
from offlocal.models.change_set import ChangeSet, ChangeSetState, StepRecord
from offlocal.models.enums import Role
from offlocal.models.records import (
    DeclaredMapping,
    PendingWrite,
    ProviderDefinition,
    ResourceMapping,
    generate_id,
)
from offlocal.projects import environments, notes, projects, rules
from offlocal.registry.tools import ToolRegistry
from offlocal.settings import Settings
from offlocal.store import schema
from offlocal.teams import tokens
from offlocal.utils.home import STORE_FILE
from tests import REPOSITORY_ROOT
from tests.support.audit import append_entry, build_entry

TEXT = "Größe 数据 🙂 '; -- %s :name \\"


class StoreLocation(ExitStack):
    def __init__(self, home, url=None):
        super().__init__()
        self.home, self.url, self.file = home, url, home / STORE_FILE
        self.environ = {"OFFLOCAL_DATABASE_URL": url} if url else {}

    def connect(self):
        """An admin's context with its own connection pool, as another process would have."""
        app = Application(Settings.load(self.home, self.environ), ToolRegistry(()))
        self.callback(app.close_database)
        return RequestContext(app, Principal("test", Role.ADMIN))

    def execute_sql(self, sql):
        """Run `sql` directly, without offlocal."""
        if self.url:
            with psycopg.connect(self.url) as connection:
                connection.execute(sql)
        else:
            with closing(sqlite3.connect(self.file)) as connection:
                connection.executescript(sql)


def build_request(context, summary):
    fields = {
        "tool": "deploy",
        "summary": summary,
        "reason": "Production.",
        "preview": {"what": [summary, 1]},
    }
    return ApprovalService(context).build_request(
        ApprovalBinding([summary], ["deploy"]), AuditScope(), **fields
    )


def append_entries(context, *summaries, **fields):
    return [
        append_entry(context.store, build_entry(context, "tool", summary, "success", **fields))
        for summary in summaries
    ]


def populate_store(admin):
    """Puts a row in every table, and returns the token's secret."""
    project, _ = projects.create_project(admin, "Acme CRM", description=TEXT)
    project_env, _ = environments.add_environment(admin, project, "production")
    fields = {
        "environment_id": project_env.environment.id,
        "provider": "vercel",
        "resource": {"projectId": TEXT},
    }
    with admin.transaction() as context:
        context.store.catalog.add(
            ResourceMapping(id=generate_id("map"), origin="person", confirmed=True, **fields)
        )
    rules.add_rule(admin, "block", {"project": "acme-crm", "live": True}, priority=-5)
    notes.write_note(admin, project, "production", TEXT, ["db"])
    projects.select_project(admin, project)
    ApprovalService(admin).approve(submit_request(admin, build_request(admin, "ship")).approval_id)
    (intent,) = append_entries(admin, "intent", change=True)
    append_entries(admin, TEXT, follows=intent)
    with admin.transaction() as context:
        context.store.pending_writes.add(PendingWrite(id="write", digest="digest"))
        context.store.imports.add_if_new("state.json")
        context.store.catalog.add(
            ProviderDefinition(id="p", kind="upstreams", name="db", definition={"a": TEXT}, origin="person")
        )
        context.store.catalog.add(
            DeclaredMapping(
                id="d",
                project="shop",
                environment="eu",
                kind="production",
                provider="vercel",
                resource={"a": TEXT},
            )
        )
        context.store.change_sets.add(
            ChangeSet(
                id="cs_1",
                digest="digest",
                requester="local",
                project="acme-crm",
                environment="production",
                title=TEXT,
                on_failure="stop",
                state=ChangeSetState.FAILED,
                steps=[StepRecord(action="deploy")],
                updated_at="2027-01-01T00:00:00.000Z",
            )
        )
    return tokens.create_token(admin, "ci", "agent", ["acme-crm"])[1]


def dump_tables(context):
    return {
        name: context.store.fetch_all(select(table).order_by(*table.primary_key))
        for name, table in schema.metadata.tables.items()
    }


def describe_schema(context):
    with context.store.transaction() as transaction:
        inspector = inspect(transaction.connection)
        return {
            table: (
                {
                    (column["name"], str(column["type"]), column["nullable"])
                    for column in inspector.get_columns(table)
                },
                {(index["name"], *index["column_names"]) for index in inspector.get_indexes(table)},
            )
            for table in inspector.get_table_names()
        }


def read_dump(name):
    """The SQL that recreates a store of format 1."""
    return (REPOSITORY_ROOT / f"tests/core/store/dumps/format_1_{name}.sql").read_text(encoding="utf-8")
