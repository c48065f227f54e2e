"""Choose the badge and the text that stand for an audit entry in the list."""

import re
from dataclasses import dataclass

from offlocal.services import AuditEntry

_DECISION_BADGES = {"approve": "approved", "deny": "denied", "revoke": "revoked"}
_REFUSAL_BADGES = ("block", "approval_required")
_DIAGNOSIS_PATTERN = re.compile(r"Diagnosis: (healthy|inconclusive|problems_found)(?: \((.*?)\)?)?", re.S)
_CHANGE_SET_PATTERN = re.compile(
    r"(?:(Started|Paused) change set (cs_\w+)|Change set (cs_\w+) (succeeded|failed|rolled back)): (.*)", re.S
)


@dataclass(frozen=True)
class AuditRow:
    badge: str
    text: str
    category: str | None = None
    """`diagnosis`, `shell` or `change_set`."""
    change_set_id: str | None = None


def build_audit_row(entry: AuditEntry) -> AuditRow:
    badge = _select_badge(entry)
    if entry.tool == "diagnose_environment" and (match := _DIAGNOSIS_PATTERN.fullmatch(entry.summary)):
        return AuditRow(match[1], match[2] or "", "diagnosis")
    if entry.tool == "shell":
        # The hook never sees the outcome, so `unknown` is the result of every command that it permits.
        command = entry.to_dict().get("details", {}).get("command", entry.summary)
        return AuditRow("permitted" if badge == "unknown" else badge, command, "shell")
    if entry.tool == "apply_change_set":
        if badge in ("success", "approval_required") and "reads" in entry.to_dict().get("details", {}):
            return AuditRow("planned", entry.summary.removeprefix("Planned: "), "change_set")
        # The summary of a refusal starts with the agent's title, which must not pose as an outcome.
        is_refusal = entry.decision is not None and entry.result == "not_executed"
        if is_refusal or not (match := _CHANGE_SET_PATTERN.fullmatch(entry.summary)):
            return AuditRow(badge, entry.summary, "change_set")
        event = (match[1] or match[4]).lower().replace(" ", "_")
        return AuditRow(event, match[5], "change_set", match[2] or match[3])
    return AuditRow(badge, entry.summary)


def _select_badge(entry: AuditEntry) -> str:
    """A person's decision is shown as that decision, and a refusal as the policy's decision."""
    if entry.tool in _DECISION_BADGES and entry.approval_id:
        return _DECISION_BADGES[entry.tool]
    if entry.result == "not_executed" and entry.decision in _REFUSAL_BADGES:
        return entry.decision
    return entry.result
