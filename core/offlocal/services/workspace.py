"""Everything that one signed-in person can read and change."""

from contextlib import suppress

from offlocal.context import RequestContext
from offlocal.errors import StoreError
from offlocal.projects.config.adoption import adopt_file_rules
from offlocal.services.approvals import ApprovalInbox
from offlocal.services.audit import AuditLog
from offlocal.services.change_sets import ChangeSetHistory
from offlocal.services.mappings import MappingService
from offlocal.services.policy import PolicyService
from offlocal.services.projects import ProjectService
from offlocal.services.provider_definitions import ProviderDefinitionService
from offlocal.services.provider_proposals import ProviderProposalService
from offlocal.services.timelines import TimelineService


class Workspace:
    def __init__(self, context: RequestContext) -> None:
        with suppress(StoreError):  # A page that needs the store reports this itself.
            adopt_file_rules(context)
        self.principal = context.principal
        self.projects = ProjectService(context)
        self.mappings = MappingService(context)
        self.provider_definitions = ProviderDefinitionService(context)
        self.provider_proposals = ProviderProposalService(context)
        self.policy = PolicyService(context)
        self.approvals = ApprovalInbox(context)
        self.change_sets = ChangeSetHistory(context)
        self.timelines = TimelineService(context)
        self.audit = AuditLog(context)
