"""Plan what brings one database to another's state: migrations, function secrets and edge functions."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from offlocal.plugin import OfflocalError, ReleasePlan, ReleaseStep, pick, together
from offlocal_supabase.function_sources import read_function_source
from offlocal_supabase.functions import read_functions
from offlocal_supabase.migration_files import MIGRATIONS_DIRECTORY, find_missing_records, list_migration_files
from offlocal_supabase.migration_history import read_migrations, read_recent_scripts
from offlocal_supabase.migrations import MIGRATION_NAME_PATTERN
from offlocal_supabase.plugin import ProjectCall, provider
from offlocal_supabase.secrets import RESERVED_PREFIX, read_secret_names
lazy from offlocal.sql import mask_secret_literals

_DIGEST_FIELDS = ("source_sha256", "ezbr_sha256")


@provider.export_state
async def export_state(call: ProjectCall) -> dict[str, Any]:
    (history, scripts), functions, secret_names = await together(
        together(call.once(read_migrations), read_recent_scripts(call)),
        read_functions(call),
        read_secret_names(call),
    )
    return {
        "migrations": [
            {**record, **_export_script(call, scripts.get(record["version"], ""))} for record in history
        ],
        "functions": [
            pick(function, "slug", "verify_jwt", "updated_at", *_DIGEST_FIELDS)
            for function in functions
            if function.get("status") != "REMOVED"
        ],
        "secrets": [name for name in secret_names if not name.startswith(RESERVED_PREFIX)],
    }


@provider.plan_release
async def plan_release(call: ProjectCall, source: Mapping[str, Any]) -> ReleasePlan:
    history, functions, secret_names = await together(
        call.once(read_migrations), read_functions(call), read_secret_names(call)
    )
    plans = [
        _plan_migrations(call, source["migrations"], history),
        _plan_secrets(call, [name for name in source["secrets"] if name not in secret_names]),
        _plan_functions(call, source["functions"], functions),
    ]
    return ReleasePlan(
        [step for plan in plans for step in plan.steps],
        [step for plan in plans for step in plan.manual_steps],
    )


def _export_script(call: ProjectCall, sql: str) -> dict[str, Any]:
    """A secret in the SQL belongs to the source environment, so that SQL is withheld."""
    if not sql.strip():
        return {}
    return {"sql": sql} if call.redactor.mask(mask_secret_literals(sql)) == sql else {"has_secret": True}


def _plan_migrations(
    call: ProjectCall, source_history: Sequence[Mapping[str, Any]], history: Sequence[Mapping[str, str]]
) -> ReleasePlan:
    steps, manual_steps = [], []
    names_by_version = {record["version"]: record.get("name") for record in history}
    missing_records = find_missing_records(source_history, history)
    for index, record in enumerate(missing_records):
        name = record.get("name") or record["version"]
        sql = record.get("sql") or _read_file_script(call.checkout, record)
        if obstacle := _describe_obstacle(record, sql):
            # Later migrations may depend on this one.
            later_count = len(missing_records) - index - 1
            suffix = f" The {later_count} after it are left out too." if later_count else ""
            manual_steps.append(
                f"Apply the migration {name} separately, then plan again: {obstacle}.{suffix}"
            )
            break
        if other_name := names_by_version.get(record["version"]):
            manual_steps.append(
                f"Check that {name} is not the applied migration {other_name}, which has the same version."
            )
        steps.append(ReleaseStep("apply_supabase_migration", {"name": name, "sql": sql}))
    return ReleasePlan(steps, manual_steps)


def _describe_obstacle(record: Mapping[str, Any], sql: str) -> str | None:
    if not sql.strip():
        cause = (
            "its recorded SQL holds a secret"
            if record.get("has_secret")
            else "its SQL was not found in the history"
        )
        return f"{cause}, and {MIGRATIONS_DIRECTORY} has no readable file for it"
    is_valid_name = re.fullmatch(MIGRATION_NAME_PATTERN, record.get("name") or record["version"])
    return None if is_valid_name else "its name is not valid in a file name"


def _read_file_script(checkout: Path, record: Mapping[str, Any]) -> str:
    """Return the text of the one file that has the record's version or else its name, or an empty string."""
    files = list_migration_files(checkout)
    paths = [
        path
        for path, file in files.items()
        if file.version == record["version"] and record.get("name", "") in ("", file.name)
    ]
    paths = paths or [path for path, file in files.items() if record.get("name") in (file.name, path.stem)]
    if len(paths) != 1 or not paths[0].resolve().is_relative_to(checkout.resolve()):
        return ""
    try:
        return paths[0].read_bytes().decode("utf-8-sig")
    except OSError, UnicodeDecodeError:
        return ""


def _plan_secrets(call: ProjectCall, names: Sequence[str]) -> ReleasePlan:
    return ReleasePlan(
        [ReleaseStep("set_supabase_secret", {"key": name, "value_from": name}) for name in names],
        [
            f"Unless it is stored already, run `offlocal secret set {name} --env {call.environment.name}`."
            for name in names
        ],
    )


def _plan_functions(
    call: ProjectCall, source_functions: Sequence[Mapping[str, Any]], functions: Sequence[Mapping[str, Any]]
) -> ReleasePlan:
    steps, manual_steps = [], []
    functions_by_slug = {
        function["slug"]: function for function in functions if function.get("status") != "REMOVED"
    }
    for function in sorted(source_functions, key=lambda function: function["slug"]):
        slug = function["slug"]
        is_new = slug not in functions_by_slug
        if not is_new and not _has_changed(function, functions_by_slug[slug]):
            continue
        try:
            read_function_source(call.checkout, slug)
        except OfflocalError as error:
            manual_steps.append(f"Deploy the edge function {slug} separately. {error.message}")
        else:
            # An existing function keeps its own verify_jwt, which may be stricter on purpose.
            settings = (
                {"allow_anonymous": not function["verify_jwt"]} if is_new and "verify_jwt" in function else {}
            )
            steps.append(ReleaseStep("deploy_supabase_function", {"slug": slug, **settings}))
    return ReleasePlan(steps, manual_steps)


def _has_changed(source: Mapping[str, Any], target: Mapping[str, Any]) -> bool:
    if any(source.get(field) and source[field] == target.get(field) for field in _DIGEST_FIELDS):
        return False
    if source.get("source_sha256") and target.get("source_sha256"):
        return True
    # Bundles of the same source can differ, so only the time of deployment is left to compare.
    return bool(source.get("updated_at", 0) > target.get("updated_at", 0))
