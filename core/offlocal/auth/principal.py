"""The identity and the rights of a caller."""

from dataclasses import dataclass

from offlocal.errors import OfflocalError
from offlocal.models.enums import Role

LOCAL_REQUESTER = "local"
SHARED_REQUESTER = "shared"
"""In a team, the requester of calls that have no named token."""


@dataclass(frozen=True)
class Principal:
    agent: str
    """The MCP client's own name, or the interface that a person uses."""
    role: Role = Role.AGENT
    """Always `AGENT` for an MCP call, whatever the role of its token."""
    requester: str = LOCAL_REQUESTER
    """The name of a team token."""
    projects: frozenset[str] | None = None
    """The project slugs to which that token is limited, or None for all projects."""

    @property
    def is_admin(self) -> bool:
        return self.role is Role.ADMIN

    def can_access_project(self, slug: str | None) -> bool:
        return self.projects is None or slug in self.projects

    def require_role(self, *roles: Role) -> None:
        if self.role in roles:
            return
        if self.requester != LOCAL_REQUESTER:
            raise OfflocalError(f"The token {self.requester} may not do this.", "Ask an admin.")
        raise OfflocalError("Only a person can do this.", "Use the command line or the console.")

    def require_admin(self) -> None:
        self.require_role(Role.ADMIN)

    def require_all_projects(self) -> None:
        if self.projects is not None:
            raise OfflocalError("This token is limited to some projects.", "Ask an admin to do this.")
