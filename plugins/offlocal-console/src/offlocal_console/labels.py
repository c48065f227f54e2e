"""The English label and the colour that a page shows for each of the core's values."""

from typing import NamedTuple

from offlocal.services import ApprovalView


class Badge(NamedTuple):
    tone: str
    label: str


class EventKind(NamedTuple):
    tone: str
    label: str
    path: str
    """An SVG shape around the origin. Each kind has its own, so that the chart needs no colour."""


EVENT_KINDS = {
    "error": EventKind("error", "Error", "M0-6 6 5H-6z"),
    "problem": EventKind("error", "Problem", "M0 6 6-5H-6z"),
    "deployment": EventKind("info", "Deployment", "M0-6 6 0 0 6-6 0z"),
    "rollback": EventKind("warning", "Rollback", "M-6 0 5-6V6z"),
    "commit": EventKind("neutral", "Commit", "M-5 0a5 5 0 1 0 10 0 5 5 0 1 0-10 0"),
    "migration": EventKind("warning", "Migration", "M-5-5H5V5H-5z"),
    "variable": EventKind("warning", "Variable", "M-6-2.5H6v5H-6z"),
    "approval": EventKind("success", "Approval", "M-6 0-4-2-2 1 4-6 6-4-2 6z"),
    "change": EventKind("info", "Change", "M-2-6H2v4h4v4H2v4H-2V2H-6V-2h4z"),
}

BADGES = {
    # Policy effects
    "allow": Badge("success", "Allowed"),
    "approval_required": Badge("warning", "Needs approval"),
    "block": Badge("error", "Blocked"),
    # Audit results
    "success": Badge("success", "Succeeded"),
    "not_executed": Badge("warning", "Not run"),
    "error": Badge("error", "Failed"),
    "unknown": Badge("info", "Unknown"),
    "permitted": Badge("info", "Left to the shell"),
    # Approval statuses
    "pending": Badge("warning", "Pending"),
    "approved": Badge("success", "Approved"),
    "allowance": Badge("success", "Temporarily allowed"),
    "denied": Badge("error", "Denied"),
    "used": Badge("neutral", "Used"),
    "revoked": Badge("neutral", "Revoked"),
    "expired": Badge("neutral", "Expired"),
    "superseded": Badge("neutral", "Superseded"),
    # The states of change sets and their steps
    "pending_approval": Badge("warning", "Needs approval"),
    "planned": Badge("neutral", "Planned"),
    "started": Badge("info", "Started"),
    "paused": Badge("warning", "Paused"),
    "running": Badge("info", "Running"),
    "verifying": Badge("info", "Verifying"),
    "interrupted": Badge("warning", "Interrupted"),
    "succeeded": Badge("success", "Succeeded"),
    "failed": Badge("error", "Failed"),
    "skipped": Badge("neutral", "Skipped"),
    "rolled_back": Badge("warning", "Rolled back"),
    # Verdicts
    "healthy": Badge("success", "Healthy"),
    "inconclusive": Badge("warning", "Inconclusive"),
    "problems_found": Badge("error", "Problems found"),
    # Environment kinds
    "development": Badge("neutral", "development"),
    "staging": Badge("info", "staging"),
    "production": Badge("error", "production"),
}

FIELD_LABELS = {
    "id": "ID",
    "sql": "SQL",
    "url": "URL",
    "timestamp": "Time",
    "projectSlug": "Project",
    "environment": "Environment",
    "provider": "Provider",
    "tool": "Tool",
    "actionSummary": "Summary",
    "policyDecision": "Policy decision",
    "result": "Result",
    "errorMessage": "Reason",
    "providerResource": "Resource",
    "agent": "Client",
    "requester": "Requester",
    "approvalId": "Approval request",
    "approvedBy": "Approved by",
    "approvedVia": "Approved through",
    "arguments": "Arguments",
    "summary": "Full summary",
    "left_out": "Left out",
    "kept_after_a_failure": "Kept after a failure",
    "rolled_back_to": "Rolled back to",
    "verdict": "Verdict",
    "reads": "Reads",
    "unread": "Not read",
    "change_set": "Change set",
    "diagnosis": "Diagnosis",
    "shell": "Shell",
}


def get_event_kind(name: str) -> EventKind:
    """A plugin may report a kind of its own."""
    return EVENT_KINDS.get(name) or EventKind("neutral", name.replace("_", " "), "M-2-6H2V6H-2z")


def get_field_label(name: str) -> str:
    return FIELD_LABELS.get(name) or name.replace("_", " ")


def get_approval_badge(view: ApprovalView) -> str:
    request = view.request
    return "allowance" if request.is_allowance and request.status == "approved" else request.status
