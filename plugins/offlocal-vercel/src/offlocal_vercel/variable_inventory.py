"""The names of variables, never their values."""

from offlocal.plugin import Limit, OfflocalError, present, together
from offlocal_vercel.plugin import provider
from offlocal_vercel.resource import Json, VercelCall
from offlocal_vercel.responses import NumericCursor, format_timestamp
from offlocal_vercel.scope import get_branch
from offlocal_vercel.targets import Target, format_target, get_read_target, get_write_target
from offlocal_vercel.variable_records import Record, get_target_names, read_project_records, read_team_records


@provider.inventory("variables")
async def list_variable_names(call: VercelCall) -> list[str]:
    records, limitation = await _read_records(call, await get_write_target(call))
    if limitation:  # A comparison would report the unlisted variables as missing.
        raise OfflocalError(
            limitation, "Compare them in the dashboard, or use a token that can list them all."
        )
    return sorted({record.key for record in records if record.branch in (None, get_branch(call))})


@provider.action(capability="read", listed=False, keywords="environment variable names config which are set")
async def list_vercel_env_vars(
    call: VercelCall, limit: Limit = 100, cursor: NumericCursor | None = None
) -> Json:
    """List the names of the environment's Vercel variables, never their values."""
    target = await get_read_target(call)
    records, limitation = await _read_records(call, target)
    records.sort(key=lambda record: (record.key, record.id))
    start = int(cursor or 0)
    variables = [
        present(
            name=record.key,
            targets=get_target_names(record.targets),
            type=record.type,
            branch=record.branch,
            team_shared=record.is_team_shared or None,
            updated_at=format_timestamp(record.updated_at),
        )
        for record in records[start : start + limit]
    ]
    next_cursor = str(start + limit) if start + limit < len(records) else None
    optional_fields = present(next_cursor=next_cursor, limitation=limitation)
    return {"target": format_target(target), "variables": variables, **optional_fields}


async def _read_records(call: VercelCall, target: Target | None) -> tuple[list[Record], str | None]:
    """Returns the project's and the team's records for `target`, and why some may be missing."""
    project, team = await together(call.once(read_project_records), call.once(read_team_records))
    records = [
        record for record in project.records + team.records if target is None or target in record.targets
    ]
    return records, project.get_limitation(target) or team.get_limitation(target)
