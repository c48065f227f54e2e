"""The interface for a person's front end, such as the console.

`Installation` is the process-wide entry point. It opens a `Workspace` for one person, whose services
apply that person's rights. The other names are the values that those services accept and return.
"""

lazy from offlocal.cli.clients.servers import ClientServer
lazy from offlocal.errors import StoreError
lazy from offlocal.models.audit import AuditEntry, AuditFilter
lazy from offlocal.models.records import Project, ProjectEnvironment, ResourceMapping
lazy from offlocal.server.probe import ProbeResult
lazy from offlocal.services.approvals import ApprovalView
lazy from offlocal.services.audit import AuditLog
lazy from offlocal.services.change_sets import ChangeSetView
lazy from offlocal.services.confirmation import ConfirmationRequired
lazy from offlocal.services.installation import Installation
lazy from offlocal.services.mcp_server import HttpEndpoint
lazy from offlocal.services.policy import PolicyService
lazy from offlocal.services.provider_proposals import ProviderProposal
lazy from offlocal.services.terminal import Terminal
lazy from offlocal.services.workspace import Workspace

__all__ = [
    "ApprovalView",
    "AuditEntry",
    "AuditFilter",
    "AuditLog",
    "ChangeSetView",
    "ClientServer",
    "ConfirmationRequired",
    "HttpEndpoint",
    "Installation",
    "PolicyService",
    "ProbeResult",
    "Project",
    "ProjectEnvironment",
    "ProviderProposal",
    "ResourceMapping",
    "StoreError",
    "Terminal",
    "Workspace",
]
