"""Migrations, secret changes and function deployments, for the timeline."""

from datetime import datetime

from offlocal.plugin import Event, now, to_datetime, together
from offlocal_supabase.functions import read_functions
from offlocal_supabase.migration_files import parse_version_time
from offlocal_supabase.migration_history import read_migrations
from offlocal_supabase.plugin import ProjectCall, provider
from offlocal_supabase.secrets import RESERVED_PREFIX, read_secrets


@provider.events
async def list_events(call: ProjectCall, since: datetime) -> list[Event]:
    migrations, secrets, functions = await together(
        call.once(read_migrations), read_secrets(call), read_functions(call)
    )
    # The history has no time of application. The API uses that time as the version; the CLI uses the file's.
    events = [
        Event(
            time, "migration", f"Migration {record.get('name') or record['version']} (dated by its version)"
        )
        for record in migrations
        if (time := parse_version_time(record["version"]))
    ]
    events += [
        Event(secret["updated_at"], "variable", f"Function secret {secret['name']} was set")
        for secret in secrets
        # Supabase rewrites its own secrets at each function deployment.
        if secret.get("updated_at") and not secret["name"].startswith(RESERVED_PREFIX)
    ]
    events += [
        Event(function["updated_at"], "function", f"Edge function {function['slug']} was updated")
        for function in functions
        if function.get("updated_at")
    ]
    return sorted(
        (event for event in events if since <= to_datetime(event.timestamp) <= now()),
        key=lambda event: to_datetime(event.timestamp),
    )
