"""Variable changes, promotions and rollbacks, for the timeline."""

from datetime import datetime

from offlocal.plugin import Event, to_datetime, together
from offlocal_vercel.errors import ignore_not_found
from offlocal_vercel.plugin import provider
from offlocal_vercel.resource import VercelCall
from offlocal_vercel.scope import get_branch
from offlocal_vercel.targets import PRODUCTION, find_project, get_write_target
from offlocal_vercel.variable_records import read_all_records


@provider.events
async def list_events(call: VercelCall, since: datetime) -> list[Event]:
    """Vercel keeps only the last change of each variable, and the last promotion or rollback."""
    project, target, records = await together(
        find_project(call), get_write_target(call), ignore_not_found(call.once(read_all_records))
    )
    events = []
    for record in records or []:
        if record.updated_at and target in record.targets and record.branch in (None, get_branch(call)):
            verb = "added" if record.created_at == record.updated_at else "changed"
            summary = f"The variable {record.key} was {verb}"
            events.append(Event(record.updated_at, "variable", summary, record.updated_by))
    if target == PRODUCTION and (switch := project.get("lastAliasRequest")):
        kind = "rollback" if switch["type"] == "rollback" else "promotion"
        summary = f"The {kind} to {switch['toDeploymentId']} has the status {switch['jobStatus']}"
        if switch["jobStatus"] == "succeeded":
            verb = "rolled back" if kind == "rollback" else "promoted"
            summary = f"Production was {verb} to {switch['toDeploymentId']}"
        events.append(Event(switch["requestedAt"], kind, summary))
    recent_events = [event for event in events if to_datetime(event.timestamp) >= since]
    return sorted(recent_events, key=lambda event: to_datetime(event.timestamp))
