"""The tool for the audit log."""

from dataclasses import replace
from typing import Any

from offlocal.audit.queries import MAX_ENTRY_ID, build_audit_filter, get_audit_entry, list_audit_entries
from offlocal.context import RequestContext
from offlocal.plugin import Limit, Since
from offlocal.responses import encode_json
from offlocal.tools.builtin.declaration import Name, declare_tool
from offlocal.utils.times import iso

_ENVELOPE_BYTES = 400


@declare_tool(
    keywords="history who changed what happened trail", narrow="`offlocal audit show ID` prints all of it."
)
def list_audit_log(
    context: RequestContext,
    project: Name | None = None,
    environment: Name | None = None,
    provider: Name | None = None,
    query: Name | None = None,
    since: Since | None = None,
    until: Since | None = None,
    limit: Limit = 20,
    cursor: int | None = None,
    id: int | None = None,
) -> dict[str, Any]:
    """List recent attempts, or one in full by id."""
    if id is not None:
        return {"entries": [get_audit_entry(context, id).to_dict()]}
    audit_filter = replace(
        build_audit_filter(context, project, environment, provider),
        text=query,
        since=iso(since) if since else None,
        until=iso(until) if until else None,
        before_seq=cursor and max(min(cursor, MAX_ENTRY_ID), 1),
    )
    entries = list_audit_entries(context, audit_filter, limit + 1)
    remaining_bytes, page = context.app.settings.max_result_bytes - _ENVELOPE_BYTES, list[dict[str, Any]]()
    for entry in entries[:limit]:
        fields = entry.to_dict(include_details=False)
        if (remaining_bytes := remaining_bytes - len(encode_json(fields)) - 1) < 0 and page:
            break
        page.append(fields)
    return {"entries": page, **({"next_cursor": page[-1]["id"]} if len(entries) > len(page) else {})}
