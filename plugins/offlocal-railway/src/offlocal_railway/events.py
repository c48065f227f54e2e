"""Variable changes and rollbacks, for the timeline."""

from datetime import datetime
from itertools import pairwise

from offlocal.plugin import Event, to_datetime, together
from offlocal_railway.declaration import RailwayCall, provider
from offlocal_railway.deployments import read_history
from offlocal_railway.variables import read_mapped_variables


@provider.events
async def list_events(call: RailwayCall, since: datetime) -> list[Event]:
    """Railway keeps only the time of each variable's last change."""
    history, variables = await together(call.once(read_history), call.once(read_mapped_variables))
    events = []
    for variable in variables:
        if updated_at := variable.get("updatedAt"):
            noun = "variable" if variable["serviceId"] else "shared variable"
            verb = "added" if variable.get("createdAt") == updated_at else "changed"
            events.append(Event(updated_at, "variable", f"The {noun} {variable['name']} was {verb}"))
    started = [item for item in reversed(history.deployments) if item.has_started and item.created_at]
    for previous, deployment in pairwise(started):
        is_return = previous.id in history.rolled_back_ids and deployment.id not in history.rolled_back_ids
        if is_return and deployment.commit:
            summary = f"{history.target.service.name} returned to commit {deployment.commit[:7]}"
            events.append(Event(deployment.created_at, "rollback", summary))
    recent_events = [event for event in events if to_datetime(event.timestamp) >= since]
    return sorted(recent_events, key=lambda event: to_datetime(event.timestamp))
