"""Put entries into the audit log without making a call."""

from offlocal.models.audit import AuditEntry


def build_entry(context, tool, summary, result, **fields):
    principal = context.principal
    return AuditEntry(
        tool=tool,
        summary=summary,
        result=result,
        agent=principal.agent,
        requester=principal.requester,
        **fields,
    )


def append_entry(store, entry, *, durable=True):
    """Returns the entry's sequence number."""
    with store.transaction(durable=durable) as transaction:
        return transaction.audit.append(entry).seq
