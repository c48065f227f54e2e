"""What the `supabase` program, and requests to Supabase's APIs, would do. For the shell hook."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from offlocal.plugin import (
    UNKNOWN_TEXT,
    Capability,
    CommandEffect,
    CommandOptions,
    CommandRequest,
    CommandSpec,
    CommandTarget,
    Invocation,
    Program,
    is_unknown,
)
from offlocal_supabase.plugin import REF_PATTERN

_VALUE_OPTIONS = (
    "--project-ref --project-id --db-url --workdir --profile --password -p --file -f --output -o --schema -s "
    "--env-file --status --version --last --lang --import-map --network-id --dns-resolver --token --org-id "
    "--db-password --region --output-format --exclude -x --jobs -j"
)
_LINK_FILE = "supabase/.temp/project-ref"
_LOCAL_STATUS = 'API_URL="http://127.0.0.1:54321"\nDB_URL="postgresql://postgres@127.0.0.1:54322/postgres"\n'
_LOCAL_COMMANDS = {
    *("", "start", "stop", "status", "init", "login", "logout", "completion", "services", "bootstrap"),
    *("db start", "migration new", "functions new", "functions serve", "test new", "telemetry"),
    *("gen signing-key", "gen bearer-jwt", "stack"),
}
# These reach the local stack unless an option says otherwise, in every version of the program.
_LOCAL_BY_DEFAULT = {
    *("db reset", "db diff", "db lint", "db query", "db advisors", "db test", "db schema", "test db"),
    *("migration up", "migration down", "migration squash", "seed buckets"),
}
_READ_VERBS = {"list", "ls", "get", "dump", "diff", "lint", "advisors", "download", "fetch", "show", "info"}
_READ_VERBS |= {"logs", "status", "check-availability"}
_DELETE_VERBS = {"delete", "rm", "remove", "unset"}
_CHANGES: dict[str, tuple[Capability, str | None]] = {
    "db push": ("write", "apply_supabase_migration"),
    "migration up": ("write", "apply_supabase_migration"),
    "db reset": ("destructive_sql", None),
    "migration down": ("destructive_sql", None),
    "functions deploy": ("deploy", None),
    "secrets set": ("env_change", "set_supabase_secret"),
    "branches create": ("write", "create_supabase_branch"),
}
_NON_FILTER_PARAMETERS = {"select", "columns", "order", "limit", "offset", "on_conflict", "apikey"}


def build_command_spec() -> CommandSpec:
    return CommandSpec(
        programs=[Program(["supabase"], _describe_invocation)],
        hosts=["api.supabase.com", "supabase.co"],
        path_prefixes=["/rest/v1/", "/auth/v1/admin/", "/storage/v1/"],
        describe_request=_describe_request,
        identify_database=_identify_database,
    )


def _build_target(ref: str | None) -> CommandTarget:
    if not ref or not re.fullmatch(REF_PATTERN, ref):
        return CommandTarget("supabase", "an undetermined project", lambda *_: True, is_certain=False)
    return CommandTarget(
        "supabase",
        ref,
        lambda resource, _: bool(resource.project_ref == ref),
        query_action="query_supabase",
        migration_action="apply_supabase_migration",
    )


def _identify_database(host: str, user: str) -> CommandTarget | None:
    if match := re.fullmatch(r"db\.([^.]+)\.supabase\.co", host):
        return _build_target(match[1])
    return _build_target(user.rpartition(".")[2]) if host.endswith(".pooler.supabase.com") else None


def _describe_invocation(invocation: Invocation) -> Iterator[CommandEffect]:
    options = CommandOptions(invocation.arguments, _VALUE_OPTIONS)
    group = options.get_operand(0).replace("migrations", "migration")
    command = f"{group} {options.get_operand(1)}".strip()
    workdir = options.get("--workdir") or invocation.variables.get("SUPABASE_WORKDIR")
    root = invocation.directory / (
        workdir or invocation.find_ancestor("supabase/config.toml", "supabase/config.json") or "."
    )
    if group in ("link", "unlink"):
        ref = options.get("--project-ref") or options.get_operand(1) or UNKNOWN_TEXT
        invocation.write_file(root / _LINK_FILE, ref if group == "link" else None)
    elif group == "status" and options.get("-o", "--output") == "env":
        invocation.set_output(_LOCAL_STATUS)
    elif command == "migration new":
        path = root / f"supabase/migrations/99999999999999_{options.get_operand(2)}.sql"
        invocation.write_file(path, invocation.stdin or "")
    elif _LOCAL_COMMANDS.isdisjoint([group, command]) and (
        target := _find_target(invocation, options, command, root)
    ):
        for effect in _describe_subcommand(invocation, options, command, root, target):
            passwords = options.get_all("--password", "-p", "--db-password", "--token")
            yield replace(effect, secrets=[*effect.secrets, *passwords])


def _find_target(
    invocation: Invocation, options: CommandOptions, command: str, root: Path
) -> CommandTarget | None:
    """None stands for the local stack."""
    remote = options.get("--db-url") or options.get("--remote", "--project-ref", "--project-id")
    if options.has("--db-url") or (remote and "://" in remote):
        return invocation.identify_database(remote or UNKNOWN_TEXT)
    # An unknown operand may be `--linked`.
    has_unknown_option = command != "db query" and is_unknown(*options.operands[2:])
    is_remote = remote or options.has("--linked", "--remote") or has_unknown_option
    if options.has("--local") or (command in _LOCAL_BY_DEFAULT and not is_remote):
        return None
    if command in ("projects create", "orgs create"):
        return CommandTarget("supabase", "a new project")
    if has_unknown_option and command.startswith("db ") and not remote:
        return _build_target(None)
    if command == "projects delete":
        remote = options.get_operand(2) or remote
    link = invocation.read_json(root / "supabase/.link.json")
    linked_ref = invocation.read_file(root / _LINK_FILE) or link.get("ref") or link.get("projectRef") or ""
    return _build_target(remote or invocation.variables.get("SUPABASE_PROJECT_ID") or str(linked_ref).strip())


def _describe_subcommand(
    invocation: Invocation, options: CommandOptions, command: str, root: Path, target: CommandTarget
) -> Iterator[CommandEffect]:
    group, _, verb = command.partition(" ")
    effect = CommandEffect(f"supabase {command}", "read", target)
    is_download = command == "storage cp" and not options.get_operand(3).startswith("ss:")
    if command in ("projects api-keys", "branches get", "encryption get-root-key"):
        yield replace(effect, reveals_secrets=True)
    elif command == "db query":
        path = options.get("--file", "-f")
        sql = invocation.read_file(path) if path else options.get_operand(2) or invocation.stdin
        yield replace(effect, sql=sql or UNKNOWN_TEXT, action="query_supabase")
    elif (
        not verb
        or verb in _READ_VERBS
        or group in ("inspect", "gen")
        or is_download
        or options.has("--dry-run")
    ):
        yield effect
    else:
        capability, action = _CHANGES.get(command, ("delete" if verb in _DELETE_VERBS else "write", None))
        effect = replace(effect, capability=capability, action=action)
        if action == "apply_supabase_migration":
            effect = replace(effect, migrations=invocation.list_files(root, "supabase/migrations/*.sql"))
        elif command == "secrets set":
            effect = replace(effect, secrets=[operand.partition("=")[2] for operand in options.operands[2:]])
        _bind_files(invocation, options, command, root)
        yield effect


def _bind_files(invocation: Invocation, options: CommandOptions, command: str, root: Path) -> None:
    """Read the files that the command would send, so that an approval is bound to them."""
    paths: list[str | Path] = [*options.get_all("--env-file")]
    if command == "functions deploy":
        for name in [*(options.operands[2:] or ["*"]), "_shared"]:
            paths += invocation.list_files(root, f"supabase/functions/{name}/**/*")
    if options.has("--include-seed", "--include-roles"):
        paths += invocation.list_files(root, "supabase/*.sql")
    for path in paths:
        invocation.read_file(path)


def _describe_request(request: CommandRequest, invocation: Invocation) -> Iterator[CommandEffect]:
    path, capability = request.path.rstrip("/"), request.capability
    if request.host != "api.supabase.com":
        if (
            request.method == "PATCH"
            and path.startswith("/rest/")
            and set(request.query) <= _NON_FILTER_PARAMETERS
        ):
            capability = "destructive_sql"  # An UPDATE without WHERE.
        elif path.startswith(("/storage/v1/object/list", "/storage/v1/object/sign", "/auth/v1/token")):
            capability = "read"
        yield CommandEffect(request.summary, capability, _build_target(request.host.partition(".")[0]))
        return
    match = re.match(r"/v\d+/projects/([^/]+)(.*)", path)
    ref, resource_path = match.groups() if match else (None, "")
    effect = CommandEffect(request.summary, capability, _build_target(ref))
    sql = str(request.parse_body().get("query") or UNKNOWN_TEXT)
    if request.is_read:
        yield replace(
            effect, reveals_secrets=resource_path.startswith(("/api-keys", "/postgrest", "/pgsodium"))
        )
    elif resource_path.startswith("/database/query"):
        yield replace(effect, capability="read", sql=sql, action="query_supabase")
    elif resource_path == "/database/migrations" and capability == "write":
        invocation.write_file(migration_path := invocation.directory / "request body.sql", sql)
        yield replace(effect, migrations=[migration_path], action="apply_supabase_migration")
    elif resource_path == "/secrets" and capability == "write":
        values = re.findall(r'"value"\s*:\s*"([^"]*)"', request.body)
        yield replace(effect, capability="env_change", action="set_supabase_secret", secrets=values)
    else:
        yield effect
