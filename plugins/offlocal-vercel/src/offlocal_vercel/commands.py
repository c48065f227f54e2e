"""What the `vercel` program, and requests to Vercel's API, would do. For the shell hook."""

import json
import re
from collections.abc import Collection, Iterator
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
    Environment,
    Invocation,
    Program,
    is_unknown,
)
from offlocal_vercel.resource import VercelProject, normalize_name

_VALUE_OPTIONS = (
    "--cwd --project -p --scope -S --team -T --token -t --local-config -A --global-config -Q --target "
    "--environment -e --env -b --build-env -m --meta --regions --name -n --git-branch --value --timeout "
    "-X --method -F --field --raw-field -H --header --input --since --until --limit --next -N --format "
    "--archive --status --filter --output -o --depth --deployment"
)
_LINK_FILE, _REPOSITORY_LINK_FILE = ".vercel/project.json", ".vercel/repo.json"
_LOCAL_COMMANDS = {"dev", "build", "init", "login", "logout", "switch", "telemetry", "upgrade", "open", "mcp"}
_READ_COMMANDS = {"ls", "list", "inspect", "logs", "log", "whoami", "bisect", "usage", "activity", "httpstat"}
_GROUPS = {
    *("alias", "aliases", "ln", "domains", "domain", "dns", "certs", "cert", "project", "projects", "teams"),
    *("team", "git", "blob", "cache", "integration", "integration-resource", "ir", "install", "target"),
    *("targets", "redirects", "routes", "rolling-release", "rr", "tokens", "webhooks", "flags", "firewall"),
    *("crons", "edge-config", "deploy-hooks", "microfrontends", "secrets", "promote", "rollback"),
}
_READ_VERBS = {
    "ls",
    "list",
    "inspect",
    "status",
    "get",
    "fetch",
    "check",
    "price",
    "open",
    "switch",
    "members",
}
_DELETE_VERBS = {"rm", "remove", "delete", "del", "delete-store"}
_PRODUCTION_ACTIONS = {"promote": "promote_vercel_deployment", "rollback": "rollback_vercel_deployment"}


def build_command_spec() -> CommandSpec:
    return CommandSpec(
        programs=[Program(["vercel", "vc"], _describe_invocation)],
        hosts=["api.vercel.com"],
        describe_request=_describe_request,
    )


def _build_target(project_names: Collection[str], target: str | None) -> CommandTarget:
    """An empty `project_names`, or a `target` of None, stands for one that cannot be determined."""
    names = set() if is_unknown(*project_names) else set(map(normalize_name, project_names))
    target = None if is_unknown(target) else target and normalize_name(target)

    def matches(resource: VercelProject, environment: Environment) -> bool:
        mapped_target = resource.get_target_name(environment)
        is_development = target == "development" and environment.kind != "production" != mapped_target
        mapped_names = {normalize_name(name) for name in (resource.project_id, resource.project_name) if name}
        return (not names or bool(names & mapped_names)) and (
            target in (None, mapped_target) or is_development
        )

    label = f"{min(names, default='an undetermined project')} ({target or 'undetermined target'})"
    return CommandTarget("vercel", label, matches, is_certain=bool(names and target))


def _find_project_names(invocation: Invocation, options: CommandOptions, directory: Path) -> list[str]:
    root = invocation.find_ancestor(_LINK_FILE, _REPOSITORY_LINK_FILE, start=directory) or directory
    link = invocation.read_json(root / _LINK_FILE)
    names = [str(link[key]) for key in ("projectId", "projectName") if link.get(key)]
    for project in () if names else invocation.read_json(root / _REPOSITORY_LINK_FILE).get("projects", ()):
        if directory.resolve().is_relative_to(root / project.get("directory", ".")):
            names += [project[key] for key in ("id", "name") if project.get(key)]
    explicit_name = options.get("--project") or invocation.variables.get("VERCEL_PROJECT_ID")
    return names if not explicit_name or explicit_name in names else [explicit_name]


def _describe_invocation(invocation: Invocation) -> Iterator[CommandEffect]:
    options = CommandOptions(invocation.arguments, _VALUE_OPTIONS)
    directory = invocation.directory / (options.get("--cwd") or ".")
    secrets = [*options.get_all("--token", "-t", "--value")]
    if options.has("-v") and not options.operands:
        return
    for effect in _describe_subcommand(invocation, options, directory):
        yield replace(effect, secrets=[*effect.secrets, *secrets])


def _describe_subcommand(
    invocation: Invocation, options: CommandOptions, directory: Path
) -> Iterator[CommandEffect]:
    command, names = options.get_operand(0), _find_project_names(invocation, options, directory)
    summary = f"vercel {command}"
    if command == "link":
        if (name := options.get("--project", "-p")) and name not in names:
            invocation.write_file(directory / _LINK_FILE, json.dumps({"projectName": name}))
    elif command in ("env", "pull"):
        yield from _describe_variables(invocation, options, names)
    elif command == "api":
        yield from _describe_api_command(invocation, options)
    elif command in _READ_COMMANDS or (command == "curl" and not options.has("-X", "-d", "--data")):
        yield CommandEffect(summary, "read", _build_target(names, _get_target_name(options) or "preview"))
    elif command in _DELETE_VERBS:
        yield CommandEffect(summary, "delete", _build_target(names, None))
    elif command in ("redeploy", "curl"):
        target = _build_target(names, _get_target_name(options))
        yield CommandEffect(summary, "deploy", target, action="create_vercel_deployment")
    elif command in _GROUPS:
        yield _describe_group(options, _build_target(names, "production"))
    elif command not in _LOCAL_COMMANDS:
        yield _describe_deployment(invocation, options, directory)


def _get_target_name(options: CommandOptions) -> str | None:
    return (
        options.get("--environment")
        or options.get("--target")
        or ("production" if options.has("--prod", "--production") else None)
    )


def _describe_deployment(invocation: Invocation, options: CommandOptions, directory: Path) -> CommandEffect:
    path = options.get_operand(int(options.get_operand(0) == "deploy"))
    # An unknown operand may be `--prod`, and a word that is no directory may be a newer subcommand.
    is_path = not is_unknown(*options.operands) and (
        options.get_operand(0) in ("", "deploy") or "/" in path or (directory / path).is_dir()
    )
    target_name = _get_target_name(options) or ("preview" if is_path else None)
    names = _find_project_names(invocation, options, directory / path if is_path else directory)
    assignments = options.get_all("-e", "--env", "-b", "--build-env")
    return CommandEffect(
        "vercel deploy",
        "read" if options.has("--dry", "--dry-run") else "deploy",
        _build_target(names, target_name),
        action="create_vercel_deployment",
        live=target_name == "production",
        secrets=[assignment.partition("=")[2] for assignment in assignments],
    )


def _describe_group(options: CommandOptions, target: CommandTarget) -> CommandEffect:
    command, verb = options.get_operand(0), options.get_operand(1)
    if command in _PRODUCTION_ACTIONS and verb != "status":
        return CommandEffect(
            f"vercel {command}", "deploy", target, action=_PRODUCTION_ACTIONS[command], live=True
        )
    summary = f"vercel {command} {verb}".strip()
    if verb == "token" or (command == "tokens" and verb in ("create", "add")):
        return CommandEffect(summary, "write", target, needs_approval="It prints a credential.")
    if not _DELETE_VERBS.isdisjoint(options.operands[1:3]):
        return CommandEffect(summary, "delete", target)
    is_read = not verb or not _READ_VERBS.isdisjoint(options.operands[1:3])
    return CommandEffect(summary, "read" if is_read else "write", target)


def _describe_variables(
    invocation: Invocation, options: CommandOptions, names: list[str]
) -> Iterator[CommandEffect]:
    verb = "pull" if options.get_operand(0) == "pull" else options.get_operand(1) or "ls"
    summary = "vercel pull" if options.get_operand(0) == "pull" else f"vercel env {verb}"
    selection = options.get("-e") or _get_target_name(options)
    if verb in ("pull", "run"):
        target = _build_target(names, selection or "development")
        yield CommandEffect(summary, "read", target, reveals_secrets=selection not in (None, "development"))
        if verb == "run":
            invocation.run_command(options.remainder or options.operands[2:], target)
        elif selection not in (None, "development") and options.get_operand(0) == "env":
            invocation.write_file(options.get_operand(2) or ".env.local", f"DATABASE_URL={UNKNOWN_TEXT}\n")
        return
    if verb in _READ_VERBS:
        target = _build_target(names, selection or options.get_operand(2) or "preview")
        yield CommandEffect(summary, "read", target, action="list_vercel_env_vars")
        return
    is_deletion = verb in _DELETE_VERBS
    for target_name in (selection or options.get_operand(3)).split(","):
        yield CommandEffect(
            f"{summary} {options.get_operand(2)}".strip(),
            "delete" if is_deletion else "env_change",
            _build_target(names, target_name.strip() or None),
            action="delete_vercel_env_var" if is_deletion else "set_vercel_env_var",
            live=target_name == "production",
            secrets=[(invocation.stdin or "").strip()],
        )


def _describe_api_command(invocation: Invocation, options: CommandOptions) -> Iterator[CommandEffect]:
    options = CommandOptions(invocation.arguments, f"{_VALUE_OPTIONS} -f")
    fields = dict(
        field.partition("=")[::2] for field in options.get_all("-F", "-f", "--field", "--raw-field")
    )
    body = json.dumps(fields) if fields else ""
    if path := options.get("--input"):
        body = (invocation.stdin if path == "-" else invocation.read_file(path)) or UNKNOWN_TEXT
    method = options.get("-X", "--method") or ("POST" if body else "GET")
    url = f"api.vercel.com/{options.get_operand(1).lstrip('/')}"
    yield from _describe_request(CommandRequest.from_url(method, url, body=body), invocation)


def _describe_request(request: CommandRequest, invocation: Invocation) -> Iterator[CommandEffect]:
    body, path = request.parse_body(), request.path
    match = re.search(r"/projects/([^/]+)", path)
    name = match[1] if match else request.query.get("projectId") or body.get("project") or body.get("name")
    capability: Capability = request.capability
    action, default_target = None, "production"
    if re.search(r"/env(/|$)", path) and capability == "write":
        capability, action, default_target = "env_change", "set_vercel_env_var", UNKNOWN_TEXT
    elif path.endswith("/deployments") and capability == "write":
        capability, action = "deploy", "create_vercel_deployment"
        default_target = "preview" if body and "deploymentId" not in body else UNKNOWN_TEXT
    # The target in the body of a PATCH says nothing of the variable's present one.
    targets = (body.get("target") if action and request.method == "POST" else None) or default_target
    for target in targets if isinstance(targets, list) else [targets]:
        yield CommandEffect(
            request.summary,
            capability,
            _build_target([str(name)] if name else [], str(target)),
            action=action,
            reveals_secrets=request.is_read
            and ("/env/" in path or (path.endswith("/env") and request.query.get("decrypt") == "true")),
            secrets=[str(body.get("value", ""))],
        )
