"""The target and git branch whose deployments belong to an environment."""

from dataclasses import dataclass

from offlocal.plugin import present
from offlocal_vercel.deployment import Deployment
from offlocal_vercel.resource import Json, VercelCall
from offlocal_vercel.targets import PREVIEW, Target, format_target, get_read_target


@dataclass(frozen=True)
class Scope:
    """A filter on deployments. None matches any target or branch."""

    target: Target | None = None
    branch: str | None = None
    includes_forks: bool = True

    def matches(self, deployment: Deployment) -> bool:
        return (
            deployment.is_in(self.target)
            and self.branch in (None, deployment.branch)
            and (self.includes_forks or not deployment.is_from_fork)
        )

    def to_json(self) -> Json:
        return present(target=format_target(self.target), branch=self.branch)

    def format_no_deployment(self) -> str:
        branch = f" of the branch {self.branch}" if self.branch else ""
        target = f" in the {self.target.name} target" if self.target else ""
        return f"There is no deployment{branch}{target} yet."


def get_branch(call: VercelCall) -> str | None:
    return call.branch or call.resource.branch or call.environment.branch


def build_scope(call: VercelCall, target: Target | None, branch: str | None = None) -> Scope:
    """`branch` is the action's own argument, which takes precedence."""
    if requested := branch or call.branch:
        return Scope(target, requested)
    # Production and a custom environment have one set of domains, whichever branch they were built from.
    configured = get_branch(call) if target in (None, PREVIEW) else None
    # A fork can give its branch the same name as the environment's.
    return Scope(target, configured, includes_forks=configured is None)


async def get_read_scope(call: VercelCall, branch: str | None = None) -> Scope:
    return build_scope(call, await get_read_target(call), branch)
