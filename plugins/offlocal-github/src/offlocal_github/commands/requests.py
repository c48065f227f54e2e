"""Requests to GitHub's REST and GraphQL APIs."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from offlocal.plugin import UNKNOWN_TEXT, Capability, CommandEffect, CommandRequest, Invocation

from .targets import build_branch_target, build_repository_target, parse_repository

_DISCUSSION_PATH = re.compile(r"/(?:issues|pulls|labels|comments|milestones)(?:/|$)")


def describe_request(request: CommandRequest, invocation: Invocation) -> Iterator[CommandEffect]:
    match = re.match(r"/repos/([^/]+/[^/]+)(.*)", request.path)
    repository, path = (parse_repository(match[1]), match[2]) if match else (None, "")
    effect = CommandEffect(request.summary, request.capability, build_repository_target(repository))
    body = request.parse_body()
    if request.path == "/graphql":
        yield replace(effect, capability=_classify_graphql(str(body.get("query") or request.body)))
    elif request.path.startswith("/markdown"):
        yield replace(effect, capability="read")
    elif branch := _find_branch(path, body):
        target, is_deployed = build_branch_target(invocation, repository, str(branch))
        yield replace(effect, target=target, affects_environment=is_deployed)
    elif effect.capability != "write":
        yield effect
    elif path.endswith(("/dispatches", "/rerun", "/rerun-failed-jobs", "/deployments")):
        yield replace(effect, capability="deploy")
    elif re.search(r"/(?:secrets|variables)(?:/|$)", path):
        yield replace(effect, capability="env_change", secrets=[str(body.get("value", ""))])
    else:
        yield replace(effect, affects_environment=not _DISCUSSION_PATH.match(path) or path.endswith("/merge"))


def _classify_graphql(query: str) -> Capability:
    if not re.search(r'(?:^|[}"])\s*mutation\b', query) and query.strip() != UNKNOWN_TEXT:
        return "read"
    return "delete" if re.search(r"\bdelete[A-Z]\w*\s*\(", query) else "write"


def _find_branch(path: str, body: Mapping[str, object]) -> object:
    if reference := re.match(r"/git/refs/heads/(.+)", path):
        return reference[1]
    if path == "/git/refs":
        return str(body.get("ref", "")).removeprefix("refs/heads/")
    if path == "/merges":
        return body.get("base")
    return body.get("branch") if path.startswith("/contents/") else None
