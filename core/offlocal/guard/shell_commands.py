"""Authorize a shell command. offlocal decides and records it, but the agent's shell runs it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from offlocal.approvals.binding import ApprovalBinding
from offlocal.approvals.previews import mask_preview
from offlocal.approvals.service import ApprovalService
from offlocal.audit.recorder import MAX_SUMMARY_LENGTH, AuditRecorder, AuditScope
from offlocal.context import RequestContext
from offlocal.guard.refusals import build_blocked_result, submit_request
from offlocal.guard.request import CallResult
from offlocal.models.approval import ApprovalRequest, ApprovalStatus
from offlocal.plugin import UNKNOWN_TEXT, CommandEffect
from offlocal.policy.commands import SHELL_TOOL, EffectDecision, evaluate_effect
from offlocal.policy.decision import Decision, combine_decisions
from offlocal.redaction import MASK
from offlocal.utils.truncation import truncate_text

_OUTCOME_NOTE = (
    "offlocal did not run this command. It left it to the agent's shell and did not see the outcome."
)
_UNKNOWN_PLACEHOLDER = "<unknown>"
_MIN_SECRET_LENGTH = 4


@dataclass(frozen=True, kw_only=True)
class ShellCommand:
    text: str
    directory: str
    effects: Sequence[CommandEffect]
    file_digests: Mapping[str, str] = field(default_factory=dict)
    """By path, the digest of each file that decides what the command does."""
    input_digest: str = ""
    """Of the scripts that it runs, and of each provider program's arguments and standard input."""
    secrets: Sequence[str] = field(default=(), repr=False)
    """Values to mask, beside those of `effects`."""
    denial_reason: str | None = None
    """Set if no policy can allow the command."""


def authorize_shell_command(context: RequestContext, command: ShellCommand) -> CallResult:
    """The status is `ok` if the command may run. One transaction decides, uses the approval and records."""
    with context.transaction() as context:
        return _CommandAuthorizer(context, command).authorize()


class _CommandAuthorizer:
    def __init__(self, context: RequestContext, command: ShellCommand) -> None:
        self._context, self._command, self._approvals = context, command, ApprovalService(context)
        self._results = sorted(
            (evaluate_effect(context, effect) for effect in command.effects), key=_get_risk, reverse=True
        )
        decisions = [result.decision for result in self._results]
        if command.denial_reason:
            decisions.insert(0, Decision("block", command.denial_reason, "floor:person"))
        self._decision = combine_decisions(decisions)

    def authorize(self) -> CallResult:
        if self._decision.effect == "block":
            return self._record_refusal(self._build_blocked_result())
        request = self._build_request()
        stored = self._approvals.find_open(request)
        if self._decision.effect == "allow" and not (stored and stored.status is ApprovalStatus.DENIED):
            approval = self._approvals.withdraw(request) if stored else None
        elif not (approval := self._approvals.consume(request)):
            return self._record_refusal(submit_request(self._context, request))
        self._record_permission(approval)
        return CallResult(status="ok", effect=self._decision.effect)

    def _build_blocked_result(self) -> CallResult:
        decision = self._decision
        if self._command.denial_reason:
            return CallResult(status="blocked", effect="block", message=decision.reason)
        result = self._results[0]
        reason = self._mask(f"{_describe_result(result)}. {decision.reason} {result.effect.because or ''}")
        # An id that the command quotes must not look like a request that a person could approve.
        reason = re.sub(r"apr_\w+", "(id)", reason.strip())
        if decision.unblock_command:
            return build_blocked_result(self._context, replace(decision, reason=reason))
        next_step = "A block cannot be approved. If this is meant, a person runs the command themselves."
        return CallResult(status="blocked", effect="block", message=reason, next_step=next_step)

    def _build_request(self) -> ApprovalRequest:
        command, results = self._command, self._results
        effects = sorted(
            (
                _describe_result(result),
                result.effect.capability,
                [target.mapping.id for target in result.targets],
            )
            for result in results
        )
        unconfirmed_ids = [
            target.mapping.id
            for result in results
            for target in result.targets
            if result.effect.target.is_certain and not target.mapping.confirmed
        ]
        return self._approvals.build_request(
            ApprovalBinding(
                (
                    SHELL_TOOL,
                    command.text,
                    command.directory,
                    effects,
                    command.file_digests,
                    command.input_digest,
                )
            ),
            self._scope,
            tool=SHELL_TOOL,
            summary=self._summary,
            reason=self._mask(self._decision.reason),
            preview=self._preview,
            confirms=next(iter(unconfirmed_ids), None),
        )

    def _record_refusal(self, result: CallResult) -> CallResult:
        self._append_entries("not_executed", error=result.message, approval_id=result.approval_id)
        return result

    def _record_permission(self, approval: ApprovalRequest | None) -> None:
        self._append_entries("unknown", error=_OUTCOME_NOTE, approval=approval)
        if approval:
            self._approvals.record_result(approval, "unknown")

    def _append_entries(self, result: Any, **fields: Any) -> None:
        """One entry for each environment and provider, so that a filter on either finds the command."""
        recorder = AuditRecorder(self._context)
        fields |= {"decision": self._decision.effect, "details": self._preview}
        for scope in dict.fromkeys(map(self._build_scope, self._results)) or [AuditScope()]:
            entry = (SHELL_TOOL, self._summary, result, scope)
            is_change = result == "unknown" and any(
                item.effect.capability != "read" and self._build_scope(item) == scope
                for item in self._results
            )
            # The log pairs each change's intent with its outcome.
            intent = recorder.record(*entry, change=True, **fields) if is_change else None
            recorder.record(*entry, change=is_change, follows=intent.seq if intent else None, **fields)

    @cached_property
    def _scope(self) -> AuditScope:
        return self._build_scope(self._results[0])

    def _build_scope(self, result: EffectDecision) -> AuditScope:
        target = result.effect.target
        project_env = result.targets[0].project_env if result.targets else None
        subject = project_env if target.is_certain or not project_env else project_env.project
        return replace(AuditScope.from_record(subject, target.provider), resource=self._mask(target.label))

    @cached_property
    def _summary(self) -> str:
        descriptions = "; ".join(dict.fromkeys(map(_describe_result, self._results)))
        summary = self._mask(f"Shell command: {descriptions or self._command.text}")
        return truncate_text(" ".join(self._context.redact_text(summary).split()), MAX_SUMMARY_LENGTH)

    @cached_property
    def _preview(self) -> dict[str, Any]:
        command = self._command
        preview = {
            "command": command.text,
            "directory": command.directory,
            "effects": list(
                dict.fromkeys(f"{item.effect.capability}: {_describe_result(item)}" for item in self._results)
            ),
            "sql": "\n".join(dict.fromkeys(effect.sql for effect in command.effects if effect.sql)),
            "migrations": [str(path) for effect in command.effects for path in effect.migrations],
            "bound_to_files": sorted(command.file_digests),
        }
        return mask_preview({name: value for name, value in preview.items() if value}, self._mask)

    @cached_property
    def _secrets(self) -> list[str]:
        """A value that is also in a description, such as `production`, must stay visible to the person."""
        descriptions = " ".join(map(_describe_result, self._results))
        values = {value for effect in self._command.effects for value in effect.secrets}
        values = values.union(self._command.secrets, *(value.splitlines() for value in values))
        values = {value for value in values if len(value) >= _MIN_SECRET_LENGTH and value not in descriptions}
        return sorted(values, key=len, reverse=True)

    def _mask(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, MASK)
        return self._context.redactor.mask(text).replace(UNKNOWN_TEXT, _UNKNOWN_PLACEHOLDER)


def _get_risk(result: EffectDecision) -> tuple[int, bool]:
    return result.decision.strictness, result.effect.capability != "read"


def _describe_result(result: EffectDecision) -> str:
    effect, target = result.effect, result.effect.target
    environments = ", ".join(dict.fromkeys(str(target.project_env) for target in result.targets))
    if not environments:
        return f"{effect.summary} on {target.label}{', which is not mapped' if target.is_certain else ''}"
    return (
        f"{effect.summary} on {target.label}, {'in' if target.is_certain else 'possibly in'} {environments}"
    )
