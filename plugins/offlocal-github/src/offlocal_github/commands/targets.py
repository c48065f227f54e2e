"""Match a repository, or one of its branches, with the mappings."""

import re

from offlocal.plugin import CommandTarget, Environment, Invocation, is_unknown

from ..resource import Repository

_DEFAULT_BRANCHES = ("main", "master")


def parse_repository(text: str) -> str | None:
    """`owner/name` from a URL or from `[HOST/]OWNER/NAME`, or None if it cannot be determined."""
    match = re.search(r"([^/:]+/[^/:]+?)(?:\.git)?/?$", re.sub(r"/(?:pull|issues)/\d+.*", "", text))
    return match[1].lower() if match and not is_unknown(match[1]) else None


def build_repository_target(repository: str | None) -> CommandTarget:
    return CommandTarget(
        "github",
        repository or "an undetermined repository",
        lambda resource, _: not repository or resource.has_full_name(repository),
        is_certain=repository is not None,
    )


def build_branch_target(
    invocation: Invocation, repository: str | None, branch: str
) -> tuple[CommandTarget, bool]:
    """Return the target, and whether an environment may run this branch."""
    whole_target = build_repository_target(repository)
    if is_unknown(branch) or "*" in branch:
        label = f"an undetermined branch of {whole_target.label}"
        return CommandTarget("github", label, whole_target.matches, is_certain=False), True

    def has_branch(resource: Repository, environment: Environment) -> bool:
        branches = set(filter(None, (resource.branch, environment.branch)))
        is_default = not branches and environment.kind == "production" and branch in _DEFAULT_BRANCHES
        return whole_target.matches(resource, environment) and (branch in branches or is_default)

    def is_preview(resource: Repository, environment: Environment) -> bool:
        return whole_target.matches(resource, environment) and environment.kind != "production"

    peers = [
        peer
        for peer in invocation.list_mappings("github")
        if whole_target.matches(peer.resource, peer.environment)
    ]
    has_production = any(peer.environment.kind == "production" for peer in peers)
    # Without a production mapping, the default branch may still be what a host deploys.
    is_deployed = any(has_branch(peer.resource, peer.environment) for peer in peers) or (
        branch in _DEFAULT_BRANCHES and not has_production
    )
    target = CommandTarget(
        "github",
        f"{whole_target.label}@{branch}",
        has_branch if is_deployed else is_preview,
        is_certain=whole_target.is_certain or not is_deployed,
        is_partial=True,
    )
    return target, is_deployed
