"""What the `railway` program, and requests to Railway's API, would do. For the shell hook."""

import json
import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from offlocal.plugin import (
    UNKNOWN_TEXT,
    Capability,
    CommandEffect,
    CommandOptions,
    CommandRequest,
    CommandSpec,
    CommandTarget,
    Environment,
    Invocation,
    Program,
    is_unknown,
)
from offlocal_railway.declaration import RailwayResource

_VALUE_OPTIONS = (
    "-p --project -e --environment -s --service --set --set-from-stdin -m --message -n --lines --filter "
    "-t --team -w --workspace --volume --port --since --until --limit --duplicate --copy"
)
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_LOCAL_COMMANDS = {"", "login", "logout", "docs", "open", "completion", "upgrade", "dev", "check_updates"}
_READ_VERBS = {"status", "logs", "list", "ls", "whoami", "metrics", "usage", "info", "show", "config"}
_DELETE_VERBS = {"down", "delete", "rm", "remove"}
_DEPLOY_ACTIONS = {
    "up": "create_railway_deployment",
    "redeploy": "create_railway_deployment",
    "restart": "restart_railway_deployment",
    "deploy": None,
}
_ENVIRONMENT_VERBS = {"new", "create", "add", "edit", "update", *_READ_VERBS, *_DELETE_VERBS}
# The last match wins.
_MUTATION_CAPABILITIES: list[tuple[str, Capability]] = [
    (r"(?:Deploy|Redeploy|Restart|Rollback)\w{0,3}\s*\(", "deploy"),
    (r"\bvariable\w*Upsert\s*\(", "env_change"),
    (r"[a-z](?:Delete|Remove)\s*\(", "delete"),
]


def build_command_spec() -> CommandSpec:
    return CommandSpec(
        programs=[Program(["railway", "@railway/cli"], _describe_invocation)],
        hosts=["backboard.railway.com", "backboard.railway.app"],
        describe_request=_describe_request,
        identify_database=_identify_database,
    )


def _identify_database(host: str, user: str) -> CommandTarget | None:
    # Only Railway's API knows which environment is behind a proxy's address.
    return (
        _build_target(None, []) if host.endswith((".rlwy.net", ".railway.app", ".railway.internal")) else None
    )


def _build_target(project: str | None, environment_names: Collection[str]) -> CommandTarget:
    """`environment_names` has the environment's id, its name, or both."""
    project = None if is_unknown(project) else project and project.casefold()
    names = set() if is_unknown(*environment_names) else {name.casefold() for name in environment_names}

    def matches(resource: RailwayResource, environment: Environment) -> bool:
        mapped_id = (resource.environment_id or environment.name).casefold()
        # An id decides alone, because two projects can call different environments by one name.
        has_both_ids = _UUID.fullmatch(mapped_id) and any(map(_UUID.fullmatch, names))
        is_same_name = (
            _UUID.fullmatch(mapped_id) and not has_both_ids and environment.name.casefold() in names
        )
        mapped_projects = (resource.project_id.casefold(), (resource.project_name or "").casefold())
        return (not project or project in mapped_projects) and bool(
            not names or mapped_id in names or is_same_name
        )

    label = f"{project or 'an undetermined project'}/{max(names, default='undetermined environment')}"
    is_certain = bool(names) and bool(project or any(map(_UUID.fullmatch, names)))
    return CommandTarget("railway", label, matches, is_certain=is_certain)


def _get_config_path(invocation: Invocation) -> Path:
    return Path(invocation.variables.get("HOME") or Path.home(), ".railway", "config.json")


def _read_link(invocation: Invocation) -> dict[str, Any]:
    links = invocation.read_json(_get_config_path(invocation)).get("projects") or {}
    directories = map(str, (invocation.directory, *invocation.directory.parents))
    return next((dict(links[directory]) for directory in directories if directory in links), {})


def _write_link(invocation: Invocation, link: dict[str, Any]) -> None:
    path = _get_config_path(invocation)
    links = invocation.read_json(path).get("projects") or {}
    invocation.write_file(path, json.dumps({"projects": {**links, str(invocation.directory): link}}))


def _find_target(invocation: Invocation, options: CommandOptions) -> CommandTarget:
    variables, link = invocation.variables, _read_link(invocation)
    project = options.get("-p", "--project") or variables.get("RAILWAY_PROJECT_ID") or link.get("project")
    if environment := options.get("-e", "--environment"):
        return _build_target(project, [environment])
    # An unknown operand may be `--environment=production`.
    if variables.get("RAILWAY_TOKEN") or UNKNOWN_TEXT in options.operands:
        return _build_target(None, [])
    if environment := variables.get("RAILWAY_ENVIRONMENT_ID"):
        return _build_target(project, [environment])
    names = [link[key] for key in ("environment", "environmentName") if link.get(key)]
    return _build_target(project, names if project == link.get("project") else [])


def _describe_invocation(invocation: Invocation) -> Iterator[CommandEffect]:
    options = CommandOptions(invocation.arguments, _VALUE_OPTIONS)
    command, verb = options.get_operand(0), options.get_operand(1)
    if command in ("run", "local", "ssh"):
        options = CommandOptions(invocation.arguments, _VALUE_OPTIONS, max_operands=1)
    is_selection = command in ("environment", "env") and verb not in _ENVIRONMENT_VERBS
    if command in ("link", "unlink", "init") or is_selection:
        project = options.get("-p", "--project") or (is_selection and _read_link(invocation).get("project"))
        operand = options.get_operand(2 if verb == "link" else 1) if is_selection else None
        environment = options.get("-e", "--environment") or operand or UNKNOWN_TEXT
        if command == "link" and not project:
            project = _read_link(invocation).get("project")
        _write_link(invocation, {"project": project or None, "environment": environment})
        if command == "init":
            yield CommandEffect("railway init", "write", CommandTarget("railway", "a new project"))
    elif command in ("variable", "variables", "vars", "var"):
        yield _describe_variables(invocation, options)
    elif command not in _LOCAL_COMMANDS:
        yield from _describe_operation(invocation, options)


def _describe_operation(invocation: Invocation, options: CommandOptions) -> Iterator[CommandEffect]:
    command, verb = options.get_operand(0), options.get_operand(1)
    target = _find_target(invocation, options)
    # After these commands, an operand is a path, a deployment or a service rather than a verb.
    words = [command] if command in ("up", "logs", "connect") or not verb else [command, verb]
    effect = CommandEffect(" ".join(["railway", *words]), "read", target)
    if command in ("run", "local", "shell"):
        yield replace(effect, reveals_secrets=True)
        invocation.run_command(options.remainder, target)
    elif command == "connect" and invocation.stdin is not None:
        yield replace(effect, sql=invocation.stdin)
    elif command == "ssh":
        yield replace(effect, capability="write")
        invocation.run_command(options.remainder, target)
    elif _DELETE_VERBS.intersection(words):
        yield replace(effect, capability="delete", target=_find_deletion_target(invocation, options))
    elif names := _DEPLOY_ACTIONS.keys() & words:
        yield replace(effect, capability="deploy", action=_DEPLOY_ACTIONS[names.pop()])
    elif _READ_VERBS.intersection(words) or (command == "service" and verb not in ("scale", "create", "add")):
        yield effect
    elif command in ("environment", "env") and verb in ("new", "create", "add"):
        yield replace(effect, capability="write", target=CommandTarget("railway", "a new environment"))
    else:
        yield replace(effect, capability="write")


def _find_deletion_target(invocation: Invocation, options: CommandOptions) -> CommandTarget:
    command = options.get_operand(0)
    project = options.get("-p", "--project") or _read_link(invocation).get("project")
    if command in ("environment", "env") and (name := options.get_operand(2)):
        return _build_target(project, [name])
    if command in ("project", "delete", "rm", "remove"):
        return _build_target(project, [])
    return _find_target(invocation, options)


def _describe_variables(invocation: Invocation, options: CommandOptions) -> CommandEffect:
    verb, target = options.get_operand(1), _find_target(invocation, options)
    if verb in _DELETE_VERBS:
        return CommandEffect("railway variable delete", "delete", target, action="delete_railway_env_var")
    if verb in ("", "list", "ls", "get") and not options.has("--set", "--set-from-stdin"):
        return CommandEffect(
            "railway variable list", "read", target, action="list_railway_env_vars", reveals_secrets=True
        )
    assignments = [*options.get_all("--set"), *options.operands[2:]]
    assignments += [f"={operand}" for operand in options.operands[3:] if "=" not in operand]
    return CommandEffect(
        "railway variable set",
        "env_change",
        target,
        action="set_railway_env_var",
        further_capabilities=[] if options.has("--skip-deploys") else ["deploy"],
        secrets=[
            *(assignment.partition("=")[2] for assignment in assignments),
            (invocation.stdin or "").strip(),
        ],
    )


def _describe_request(request: CommandRequest, invocation: Invocation) -> Iterator[CommandEffect]:
    text = request.body.replace('\\"', '"')
    query = str(request.parse_body().get("query") or request.query.get("query") or request.body)
    project_ids, environment_ids = (
        set(re.findall(rf'{name}"?\s*:\s*"([^"]+)"', text)) for name in ("projectId", "environmentId")
    )
    # A variable of the query can have any name, so a mapped id counts wherever it appears.
    environment_ids |= {
        peer.resource.environment_id
        for peer in invocation.list_mappings("railway")
        if _UUID.fullmatch(peer.resource.environment_id or "") and peer.resource.environment_id in text
    }
    capability: Capability = "read"
    if re.search(r"(?:^|[}\"])\s*mutation\b", query) or query.strip() == UNKNOWN_TEXT:
        capability = "write"
        for pattern, candidate in _MUTATION_CAPABILITIES:
            capability = candidate if re.search(pattern, query) else capability
    for environment_id in sorted(environment_ids) or [UNKNOWN_TEXT]:
        yield CommandEffect(
            f"Railway GraphQL {'query' if capability == 'read' else 'mutation'}",
            capability,
            _build_target(min(project_ids) if len(project_ids) == 1 else None, [environment_id]),
            reveals_secrets=capability == "read" and bool(re.search(r"\bvariables\w*\s*\(", query)),
            secrets=re.findall(r'\bvalue"?\s*:\s*"([^"]+)"', text),
        )
