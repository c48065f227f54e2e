"""Format 2 adds change sets, branches, rule conditions, audit details, note search and approval statuses."""

from alembic.operations import Operations
from sqlalchemy import JSON, Boolean, Column, Integer, Text, UniqueConstraint, false, text, true

from offlocal.models.notes import build_index_values

_CHANGE_SET_COLUMNS = (
    "created_at",
    "digest",
    "requester",
    "project",
    "environment",
    "title",
    "on_failure",
    "state",
    "updated_at",
)
# Format 1 had one status, `closed`, for every finished request. The audit log tells them apart.
_STATEMENTS = (
    "create index format_2_lookup on audit (approval_id)",
    "update approvals set is_open = false where status = 'closed'",
    "update approvals set status = 'approved', is_allowance = true where status = 'standing'",
    """update approvals set
        use_count = (select count(*) from audit where approval_id = approvals.id
            and approved_by is not null and tool <> 'approve' and follows is null),
        result = (select result from audit where approval_id = approvals.id
            and approved_by is not null and tool <> 'approve' order by seq desc limit 1)""",
    # Format 1 stored an approval that was taken back as a denial.
    """update approvals set status = 'revoked', is_open = false, revoked_by = decided_by,
        decided_by = (select max(approved_by) from audit
            where approval_id = approvals.id and tool = 'approve'),
        is_allowance = exists (select 1 from audit
            where approval_id = approvals.id and tool = 'approve' and summary like 'Approved for %')
    where exists (select 1 from audit where approval_id = approvals.id and tool = 'approve')
        and exists (select 1 from audit where approval_id = approvals.id and tool = 'deny')""",
    """update approvals set status = case
        when exists (select 1 from audit where approval_id = approvals.id and tool = 'deny') then 'denied'
        when use_count > 0 then 'used'
        when exists (select 1 from tokens where revoked_at is not null
            and name in (approvals.requester, approvals.decided_by)) then 'revoked'
        when decided_by is null then 'superseded'
        else 'used' end
    where status = 'closed'""",
    # The use of an approval for a plan's reads has no audit entry of its own.
    "update approvals set use_count = 1, result = 'success' where status = 'used' and use_count = 0",
    "drop index format_2_lookup",
)


def _index_notes(operations: Operations) -> None:
    for column in (
        Column("search_text", Text, nullable=False, server_default=""),
        Column("text_digest", Text, nullable=False, server_default=""),
        Column("is_by_person", Boolean, nullable=False, server_default=false()),
    ):
        operations.add_column("notes", column)
    connection = operations.get_bind()
    query = text("select id, note, tags, author from notes").columns(tags=JSON)
    if rows := [
        {"id": row.id, **build_index_values(row.note, row.tags, row.author)}
        for row in connection.execute(query)
    ]:
        assignments = "search_text = :search_text, text_digest = :text_digest, is_by_person = :is_by_person"
        connection.execute(text(f"update notes set {assignments} where id = :id"), rows)
    operations.drop_index("notes_by_project")
    search_columns = ["search_text"] if connection.dialect.name == "sqlite" else []
    operations.create_index(
        "notes_by_project", "notes", ["project_id", "created_at", "id", "environment", *search_columns]
    )
    operations.create_index(
        "notes_by_author", "notes", ["project_id", "is_by_person", "created_at", "id", "environment"]
    )
    operations.create_index("notes_by_text", "notes", ["project_id", "text_digest"])


def upgrade(operations: Operations) -> None:
    operations.rename_table("unsettled", "pending_writes")
    if operations.get_bind().dialect.name == "postgresql":
        for suffix in ("pkey", "digest_key"):
            operations.execute(f"alter index unsettled_{suffix} rename to pending_writes_{suffix}")
    operations.add_column("environments", Column("branch", Text))
    operations.add_column("rules", Column("condition", Text))
    operations.add_column("audit", Column("details", Text))
    for column in (
        Column("revoked_by", Text),
        Column("result", Text),
        Column("is_open", Boolean, nullable=False, server_default=true()),
        Column("is_allowance", Boolean, nullable=False, server_default=false()),
        Column("use_count", Integer, nullable=False, server_default=text("0")),
    ):
        operations.add_column("approvals", column)
    operations.create_table(
        "change_sets",
        Column("id", Text, primary_key=True),
        *(Column(name, Text, nullable=False) for name in _CHANGE_SET_COLUMNS),
        *(
            Column(name, Text)
            for name in ("approval_id", "granted_id", "owner", "lease_expires_at", "failure")
        ),
        Column("steps", JSON, nullable=False),
    )
    operations.create_index("change_sets_by_digest", "change_sets", ["digest", "created_at"])
    operations.create_table(
        "provider_definitions",
        Column("id", Text, primary_key=True),
        *(Column(name, Text, nullable=False) for name in ("created_at", "kind", "name", "origin")),
        Column("definition", JSON, nullable=False),
        UniqueConstraint("name"),
    )
    operations.create_table(
        "declared_mappings",
        Column("id", Text, primary_key=True),
        *(
            Column(name, Text, nullable=False)
            for name in ("created_at", "project", "environment", "kind", "provider")
        ),
        Column("resource", JSON, nullable=False),
    )
    _index_notes(operations)
    for statement in _STATEMENTS:
        operations.execute(statement)
