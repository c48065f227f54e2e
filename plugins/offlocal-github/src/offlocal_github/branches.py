"""Relate a branch to the environments that deploy it."""

from offlocal.plugin import Environment, OutOfScope, Peer, quoted

from .api import GitHubCall, get_repository


async def list_branch_environments(call: GitHubCall, ref: str) -> list[Environment]:
    """Return the environments, in any project, that map this repository with `ref` as their branch."""
    default_branch = (await get_repository(call))["default_branch"]
    return [
        mapping.environment
        for mapping in (Peer(call.environment, call.resource), *call.peers())
        if call.resource.has_full_name(mapping.resource.full_name)
        and _strip_ref_prefix(ref)
        == _strip_ref_prefix(mapping.resource.branch or mapping.environment.branch or default_branch)
    ]


async def reject_other_environment_branch(call: GitHubCall, ref: str) -> None:
    """Raise OutOfScope if `ref` is the branch of another environment and not of this one."""
    environments = await list_branch_environments(call, ref)
    if environments and environments[0] is not call.environment:
        raise OutOfScope(
            f"{quoted(ref)} is the branch of the environment {quoted(environments[0].name)}.",
            "Make the call in that environment.",
        )


def _strip_ref_prefix(ref: str) -> str:
    return ref.removeprefix("refs/").removeprefix("heads/")
