"""Setting and deleting variables without changing another target's value."""

from contextlib import suppress
from typing import Annotated

from pydantic import BeforeValidator

from offlocal.plugin import (
    OfflocalError,
    OutOfScope,
    Plan,
    ProviderError,
    Secret,
    VariableName,
    present,
    quoted,
    suggest,
    together,
)
from offlocal_vercel.errors import ignore_not_found
from offlocal_vercel.plugin import provider
from offlocal_vercel.resource import Branch, Json, VercelCall, normalize_name
from offlocal_vercel.scope import get_branch
from offlocal_vercel.targets import (
    BUILT_IN_TARGETS,
    PREVIEW,
    Target,
    get_impact,
    get_project_id,
    get_write_target,
)
from offlocal_vercel.variable_records import (
    Record,
    build_target_fields,
    get_target_names,
    read_project_records,
    require_record_ids,
)

TargetNames = Annotated[
    list[str], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)
]

_RECORD_PATH = "/v9/projects/{}/env/{}"
_REDEPLOY_NOTE = (
    "Running deployments keep their old variables until the next create_vercel_deployment. "
    "Redeploying a prebuilt deployment does not apply the change."
)
# Frameworks expose these variables to the browser, and Vercel refuses to store them as sensitive.
_PUBLIC_PREFIXES = (
    *("NEXT_PUBLIC_", "VITE_", "PUBLIC_", "REACT_APP_", "VUE_APP_", "GATSBY_", "GRIDSOME_"),
    *("NUXT_PUBLIC_", "STORYBOOK_", "EXPO_PUBLIC_", "NG_APP_", "REDWOOD_ENV_"),
)
_VERIFY_STEP = "Call list_vercel_env_vars and look at the variable's targets and updated_at."


@provider.action(capability="env_change", keywords="add update change environment variable secret config")
async def set_vercel_env_var(
    call: VercelCall,
    key: VariableName,
    value: Secret,
    target: TargetNames | None = None,
    branch: Branch | None = None,
) -> Plan:
    """Set a Vercel variable, by default on the environment's own target."""
    # If the list is unavailable, the variable is only created, which fails if a record conflicts.
    record_list, write_target, project = await together(
        ignore_not_found(call.once(read_project_records)), get_write_target(call), get_project_id(call)
    )
    visible = record_list.records if record_list else []
    requested = frozenset(_resolve_target(name, write_target) for name in target or [write_target.name])
    same_key = [record for record in visible if record.key == key and record.targets & requested]
    branch = _select_branch(call, branch, requested, same_key)
    existing = [record for record in same_key if record.branch == branch]
    replaced = [record for record in existing if record.targets <= requested]
    shared = [record for record in existing if record not in replaced]
    notes = [] if branch else _format_branch_notes(requested, same_key, get_branch(call))
    location = f"the branch {branch}" if branch else ", ".join(get_target_names(requested))
    is_public = key.startswith(_PUBLIC_PREFIXES)
    is_sensitive = not is_public and (
        requested != {BUILT_IN_TARGETS["development"]}
        or any(record.type == "sensitive" for record in same_key)
    )
    if requested.difference(*(record.targets for record in replaced)) and is_sensitive:
        notes.append("It is stored as sensitive, so nobody can read the value back from Vercel.")

    require_record_ids(existing)

    async def perform() -> Json:
        uncovered = requested
        for record in replaced:
            edit = call.http.request("PATCH", _RECORD_PATH, project, record.id, json={"value": value})
            if await ignore_not_found(edit):  # One that was deleted meanwhile is created again.
                uncovered -= record.targets
        for record in shared:
            await call.http.patch(
                _RECORD_PATH, project, record.id, json=build_target_fields(record.targets - requested)
            )
        try:
            if uncovered:
                variable = present(key=key, value=value, gitBranch=branch)
                await _create_record(call, variable, uncovered, is_sensitive=is_sensitive)
        except ProviderError as error:
            if shared and not await _undo_split(call, shared, error):
                error.next_step = (
                    f"{key} may now be unset for {', '.join(get_target_names(uncovered))}: set it again."
                )
            raise
        note = " ".join([_REDEPLOY_NOTE, *notes])
        return {
            "key": key,
            "target": get_target_names(requested),
            **present(branch=branch),
            "created": not existing,
            "note": note,
        }

    affected_targets = requested.union(*(record.targets for record in shared))
    split_summary = (
        f", splitting it from {', '.join(get_target_names(affected_targets - requested))}" if shared else ""
    )
    return Plan(
        f"Set the Vercel variable {key} for {location}{split_summary}",
        perform,
        facts=present(variable=key, branch=branch),
        preview={
            "key": key,
            "target": get_target_names(requested),
            **present(branch=branch),
            "replaces_a_value": bool(existing),
        },
        side_effects=[*(_format_split(record, requested) for record in shared), *notes, _REDEPLOY_NOTE],
        content={
            "project": project,
            "branch": branch,
            "target": get_target_names(requested),
            "affected_targets": get_target_names(affected_targets),
        },
        check_with=_VERIFY_STEP,
        **await get_impact(call, affected_targets),
    )


def _select_branch(
    call: VercelCall, branch: str | None, targets: frozenset[Target], records: list[Record]
) -> str | None:
    """Returns the branch whose override is set, or None for the value of the whole target."""
    if branch := branch or call.branch:
        if targets != {PREVIEW}:
            raise OfflocalError(
                f"branch requires the preview target alone, got {', '.join(get_target_names(targets))}.",
                "Leave branch out, or name an environment that uses the preview target.",
            )
        return branch
    # If the environment's branch overrides the variable, changing the default would not affect it.
    branch = get_branch(call)
    return branch if targets == {PREVIEW} and any(record.branch == branch for record in records) else None


def _format_branch_notes(targets: frozenset[Target], records: list[Record], branch: str | None) -> list[str]:
    notes = [f"The branch {record.branch} keeps its own value." for record in records if record.branch]
    if branch and PREVIEW in targets:
        notes.append(f"It applies to every preview branch. To set it for {branch} alone, pass branch.")
    return notes


def _resolve_target(name: str, write_target: Target) -> Target:
    allowed = {**BUILT_IN_TARGETS, write_target.name: write_target, write_target.id: write_target}
    if target := allowed.get(normalize_name(name)):
        return target
    raise OutOfScope(f"{quoted(name)} is not a target of this mapping.", suggest(name, allowed))


async def _undo_split(call: VercelCall, shared: list[Record], create_error: ProviderError) -> bool:
    """Undo a split whose new record was refused, or the next build would lack the variable."""
    if create_error.in_doubt:
        return False
    with suppress(ProviderError):
        for record in shared:
            await call.http.patch(
                _RECORD_PATH, await get_project_id(call), record.id, json=build_target_fields(record.targets)
            )
        create_error.message += " The shared record was put back as it was."
        return True
    return False


async def _create_record(
    call: VercelCall, variable: Json, targets: frozenset[Target], *, is_sensitive: bool
) -> None:
    """Without `upsert`, whose effect on a record that also covers other targets is undocumented."""
    variable_type = "sensitive" if is_sensitive else "encrypted"
    body = {**variable, "type": variable_type, **present(build_target_fields(targets))}
    try:
        await call.http.post("/v10/projects/{}/env", await get_project_id(call), json=body)
    except ProviderError as error:
        team_requires_sensitive = error.status in (400, 403) and "sensitive" in error.message.lower()
        if is_sensitive or not team_requires_sensitive:
            raise
        await _create_record(call, variable, targets, is_sensitive=True)


@provider.action(
    capability="delete", listed=False, keywords="remove unset environment variable secret config"
)
async def delete_vercel_env_var(call: VercelCall, key: VariableName, branch: Branch | None = None) -> Plan:
    """Delete a Vercel variable from the environment's own target, or one branch's override."""
    record_list, write_target, project = await together(
        call.once(read_project_records), get_write_target(call), get_project_id(call)
    )
    in_scope = [
        record for record in record_list.records if write_target in record.targets and record.branch == branch
    ]
    matches, removed_targets = [record for record in in_scope if record.key == key], frozenset([write_target])
    location = f"{write_target.name} (branch {branch})" if branch else write_target.name
    if not matches:
        raise OfflocalError(
            f"There is no variable {quoted(key)} for {location}.",
            "See list_vercel_env_vars. "
            "A branch's override needs `branch`, and a team's shared variable needs the dashboard.",
        )

    require_record_ids(matches)
    affected_targets = removed_targets.union(*(record.targets for record in matches))

    async def perform() -> Json:
        for record in matches:
            if remaining_targets := record.targets - removed_targets:
                await call.http.patch(
                    _RECORD_PATH, project, record.id, json=build_target_fields(remaining_targets)
                )
            else:
                await call.http.delete(_RECORD_PATH, project, record.id)
        return {"key": key, "target": [write_target.name], "deleted": True, "note": _REDEPLOY_NOTE}

    splits = [
        _format_split(record, removed_targets) for record in matches if record.targets != removed_targets
    ]
    return Plan(
        f"Delete the Vercel variable {key} from {location}",
        perform,
        facts=present(variable=key, branch=branch),
        preview=present(key=key, target=[write_target.name], branch=branch),
        side_effects=[*splits, "offlocal keeps no copy of the value.", _REDEPLOY_NOTE],
        content={"project": project, "affected_targets": get_target_names(affected_targets)},
        check_with=_VERIFY_STEP,
        **await get_impact(call, affected_targets),
    )


def _format_split(record: Record, removed_targets: frozenset[Target]) -> str:
    remaining_targets = ", ".join(get_target_names(record.targets - removed_targets))
    return f"Its record is shared with {remaining_targets}, which keeps the record and its value."
