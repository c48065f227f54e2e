"""The tables of the current store format."""

from secrets import token_hex
from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Connection,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
    insert,
    true,
)

FORMAT_VERSION = 2
"""A new store is created from the tables below. `migrations/` upgrades an older one."""

metadata = MetaData()


def _build_text_columns(*names: str, nullable: bool = False) -> list[Column[str]]:
    return [Column(name, Text, nullable=nullable) for name in names]


def _build_foreign_key(name: str, table: str) -> Column[str]:
    return Column(name, Text, ForeignKey(f"{table}.id", ondelete="CASCADE"), nullable=False)


def _build_record_table(name: str, *columns: Any) -> Table:
    return Table(
        name, metadata, Column("id", Text, primary_key=True), *_build_text_columns("created_at"), *columns
    )


# One row. Every writer locks it, which puts all changes and the audit chain in one order.
state = Table(
    "state",
    metadata,
    Column("version", Integer, nullable=False),
    *_build_text_columns("revision", "digest_key", "audit_hash"),
    Column("audit_seq", BigInteger, nullable=False),
)

projects = _build_record_table(
    "projects",
    *_build_text_columns("slug", "name"),
    *_build_text_columns("description", nullable=True),
    UniqueConstraint("slug"),
)

environments = _build_record_table(
    "environments",
    _build_foreign_key("project_id", "projects"),
    *_build_text_columns("name", "kind"),
    *_build_text_columns("branch", nullable=True),
    UniqueConstraint("project_id", "name"),
)

mappings = _build_record_table(
    "mappings",
    _build_foreign_key("environment_id", "environments"),
    *_build_text_columns("provider", "origin"),
    *_build_text_columns("component", "account", nullable=True),
    Column("resource", JSON, nullable=False),
    Column("confirmed", Boolean, nullable=False),
)

rules = _build_record_table(
    "rules",
    *_build_text_columns("effect", "origin"),
    *_build_text_columns("description", "expires_at", "condition", nullable=True),
    Column("match", JSON, nullable=False),
    Column("priority", Integer, nullable=False),
)

provider_definitions = _build_record_table(
    "provider_definitions",
    *_build_text_columns("kind", "name", "origin"),
    Column("definition", JSON, nullable=False),
    UniqueConstraint("name"),
)

declared_mappings = _build_record_table(
    "declared_mappings",
    *_build_text_columns("project", "environment", "kind", "provider"),
    Column("resource", JSON, nullable=False),
)

_NOTE_ORDER = ("project_id", "created_at", "id", "environment")
notes = _build_record_table(
    "notes",
    _build_foreign_key("project_id", "projects"),
    *_build_text_columns("note", "author"),
    *_build_text_columns("environment", nullable=True),
    Column("tags", JSON, nullable=False),
    # Derived from the columns above by `build_index_values`.
    *_build_text_columns("search_text", "text_digest"),
    Column("is_by_person", Boolean, nullable=False),
    # A search then reads the index alone. PostgreSQL cannot index so long a text.
    Index("notes_by_project", *_NOTE_ORDER, "search_text").ddl_if(dialect="sqlite"),
    Index("notes_by_project", *_NOTE_ORDER).ddl_if(dialect="postgresql"),
    Index("notes_by_author", "project_id", "is_by_person", "created_at", "id", "environment"),
    Index("notes_by_text", "project_id", "text_digest"),
)

selections = _build_record_table(
    "selections", _build_foreign_key("project_id", "projects"), *_build_text_columns("requester")
)

approvals = _build_record_table(
    "approvals",
    *_build_text_columns("digest", "status", "expires_at", "requester", "agent", "tool", "summary", "reason"),
    *_build_text_columns("scope", "confirms", "project", "environment", "provider", nullable=True),
    *_build_text_columns("decided_by", "decided_via", "denial", "revoked_by", "result", nullable=True),
    Column("is_open", Boolean, nullable=False),
    Column("is_allowance", Boolean, nullable=False),
    Column("use_count", Integer, nullable=False),
    Column("preview", JSON, nullable=False),
    Index("approvals_by_digest", "digest"),
    Index("approvals_by_status", "status", "expires_at"),
)

change_sets = _build_record_table(
    "change_sets",
    *_build_text_columns(
        "digest", "requester", "project", "environment", "title", "on_failure", "state", "updated_at"
    ),
    *_build_text_columns("approval_id", "granted_id", "owner", "lease_expires_at", "failure", nullable=True),
    Column("steps", JSON, nullable=False),
    Index("change_sets_by_digest", "digest", "created_at"),
)

tokens = _build_record_table(
    "tokens",
    *_build_text_columns("name", "role", "hash"),
    *_build_text_columns("revoked_at", nullable=True),
    Column("projects", JSON(none_as_null=True)),
    UniqueConstraint("hash"),
)

pending_writes = _build_record_table(
    "pending_writes", *_build_text_columns("digest"), UniqueConstraint("digest")
)

# Files that were imported, so that a second import does not restore what a person has removed since.
imports = _build_record_table("imports")

audit = Table(
    "audit",
    metadata,
    Column("seq", BigInteger().with_variant(Integer, "sqlite"), primary_key=True, autoincrement=False),
    *_build_text_columns("timestamp", "tool", "summary", "result", "agent", "requester"),
    *_build_text_columns(
        "project", "environment", "provider", "resource", "decision", "error", nullable=True
    ),
    *_build_text_columns("approval_id", "approved_by", "approved_via", "details", nullable=True),
    Column("change", Boolean, nullable=False),
    Column("follows", BigInteger),
    *_build_text_columns("hash"),
    Index("audit_by_project", "project", "seq"),
    Index("audit_by_environment", "project", "environment", "seq"),
    Index("audit_by_provider", "project", "provider", "seq"),
)
_PARTIAL_INDEXES = {
    Index("audit_changes", audit.c.project, audit.c.seq): audit.c.change == true(),
    Index("audit_outcomes", audit.c.follows): audit.c.follows.is_not(None),
}


def create_tables(connection: Connection) -> None:
    # Declaring `postgresql_where` on an index would load that dialect beside SQLite too.
    for index, condition in _PARTIAL_INDEXES.items():
        index.dialect_options[connection.dialect.name]["where"] = condition
    metadata.create_all(connection, checkfirst=False)
    initial_state = {"revision": token_hex(8), "digest_key": token_hex(32), "audit_seq": 0, "audit_hash": ""}
    connection.execute(insert(state), {"version": FORMAT_VERSION, **initial_state})
