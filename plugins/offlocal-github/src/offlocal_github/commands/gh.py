"""GitHub's command-line program."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace

from offlocal.plugin import (
    UNKNOWN_TEXT,
    Capability,
    CommandEffect,
    CommandOptions,
    CommandRequest,
    CommandTarget,
    Invocation,
)

from .checkout import Checkout
from .requests import describe_request
from .targets import build_repository_target, parse_repository

_VALUE_OPTIONS = "-R --repo -b --body --body-file --title -B --base -e --env --ref -q --jq --json --org -o"
_API_VALUE_OPTIONS = (
    "-X --method -f --raw-field -F --field --input -H --header -q --jq -t --template --cache -p"
)
_LOCAL_COMMANDS = {"", "config", "alias", "completion", "extension", "ext", "browse", "version", "copilot"}
_READ_COMMANDS = {"search", "status", "attestation"}
_READ_VERBS = {"", "list", "ls", "view", "status", "diff", "checks", "check", "watch", "download", "get"}
_READ_VERBS |= {"clone", "checkout", "co", "set-default", "verify", "field-list", "item-list", "logs"}
_CHANGES: dict[str, tuple[Capability, str | None]] = {
    "workflow run": ("deploy", "dispatch_github_workflow"),
    "run rerun": ("deploy", "rerun_github_failed_jobs"),
    "run cancel": ("deploy", None),
    "secret set": ("env_change", None),
    "variable set": ("env_change", None),
    "pr create": ("write", "create_github_pull_request"),
    "issue create": ("write", "create_github_issue"),
    "pr comment": ("write", "create_github_comment"),
    "issue comment": ("write", "create_github_comment"),
}


def describe_gh(invocation: Invocation) -> Iterator[CommandEffect]:
    options, checkout = CommandOptions(invocation.arguments, _VALUE_OPTIONS), Checkout(invocation)
    group, verb, subject = (options.get_operand(index) for index in range(3))
    if group == "api":
        yield from _describe_api_command(invocation, checkout)
        return
    if group == "auth":
        if verb == "token" or (verb == "status" and options.has("-t", "--show-token")):
            target = CommandTarget("github", "the account")
            yield CommandEffect(f"gh auth {verb}", "read", target, needs_approval="It prints a credential.")
        return
    if group in _LOCAL_COMMANDS:
        return
    names_repository = subject.startswith("https://") or (group == "repo" and "/" in subject)
    name = subject if names_repository else options.get("-R", "--repo") or checkout.find_default_repository()
    target = build_repository_target(parse_repository(name))
    if group in _READ_COMMANDS or verb in _READ_VERBS or subject == "list" or options.has("--dry-run"):
        if (group, verb) == ("pr", "checkout"):
            checkout.switch_branch(subject if not subject.isdecimal() else f"pull/{subject}")
        yield CommandEffect(f"gh {group} {verb}".strip(), "read", target)
    else:
        yield _describe_change(invocation, options, target)


def _describe_change(invocation: Invocation, options: CommandOptions, target: CommandTarget) -> CommandEffect:
    group, verb = options.get_operand(0), options.get_operand(1)
    command = f"{group} {verb}"
    is_deletion = (
        verb in ("delete", "remove", "delete-asset", "item-delete") or options.get_operand(2) == "delete"
    )
    capability, action = _CHANGES.get(command, ("delete" if is_deletion else "write", None))
    effect = CommandEffect(f"gh {command}", capability, target, action=action)
    if command == "pr merge":
        label = f"the base branch of a pull request in {target.label}"
        return replace(effect, target=replace(target, label=label, is_certain=False))
    if group in ("pr", "issue", "label"):
        # An approving review can start an automatic merge.
        is_consequential = (verb == "review" and options.has("-a", "--approve")) or (
            verb == "close" and options.has("-d", "--delete-branch")
        )
        return replace(effect, affects_environment=is_consequential)
    if group in ("secret", "variable"):
        if name := options.get("-e", "--env"):
            environment_target = replace(
                target,
                label=f"{target.label} (environment {name})",
                matches=lambda resource, environment: (
                    target.matches(resource, environment) and environment.name.casefold() == name.casefold()
                ),
                is_partial=True,
            )
            effect = replace(effect, target=environment_target)
        return replace(effect, secrets=[*options.get_all("-b", "--body"), (invocation.stdin or "").strip()])
    if group in ("gist", "ssh-key", "gpg-key", "codespace", "project", "org") or command == "repo create":
        return replace(effect, target=CommandTarget("github", "the account"))
    return effect


def _describe_api_command(invocation: Invocation, checkout: Checkout) -> Iterator[CommandEffect]:
    options = CommandOptions(invocation.arguments, _API_VALUE_OPTIONS)
    fields = {}
    for field in options.get_all("-f", "--raw-field", "-F", "--field"):
        name, _, value = field.partition("=")
        fields[name] = (invocation.read_file(value[1:]) or UNKNOWN_TEXT) if value.startswith("@") else value
    body = json.dumps(fields) if fields else ""
    if path := options.get("--input"):
        body = invocation.read_file(path) or UNKNOWN_TEXT
    repository = parse_repository(checkout.find_default_repository()) or f"{UNKNOWN_TEXT}/{UNKNOWN_TEXT}"
    endpoint = re.sub(r"\{owner\}/\{repo\}|:owner/:repo", lambda _: repository, options.get_operand(1))
    url = endpoint if "://" in endpoint else f"api.github.com/{endpoint.lstrip('/')}"
    method = options.get("-X", "--method") or ("POST" if body else "GET")
    yield from describe_request(CommandRequest.from_url(method, url, body=body), invocation)
