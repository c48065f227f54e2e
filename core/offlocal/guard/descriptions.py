"""Describe a call, masked, for the person who approves it and for the audit log."""

import re
from dataclasses import replace
from functools import cached_property
from typing import Any

from offlocal.approvals.previews import mask_preview
from offlocal.approvals.variable_values import describe_value, find_environment_mismatch
from offlocal.audit.recorder import MAX_SUMMARY_LENGTH, AuditScope
from offlocal.guard.stages import ResolvedCall
from offlocal.redaction import Redactor, ValueClassification, classify_value
from offlocal.responses import encode_json
from offlocal.utils.truncation import truncate_text
lazy from offlocal.sql import find_secret_literals, mask_secret_literals

# Masking a short value, such as "production", everywhere would hide what the person must see.
_MIN_MASKED_LENGTH = 11
_SINGLE_WORD_PATTERN = re.compile(r"[^\s;]+")


class CallDescriber:
    def __init__(self, call: ResolvedCall) -> None:
        self._context, self._target, self._request, self._plan = (
            call.context,
            call.target,
            call.request,
            call.plan,
        )

    @property
    def scope(self) -> AuditScope:
        target = self._target
        project, environment = target.project_env.project, target.project_env.environment
        return AuditScope(project.slug, environment.name, target.plugin.name, target.resource.label())

    @cached_property
    def summary(self) -> str:
        return truncate_text(self._full_summary, MAX_SUMMARY_LENGTH)

    def redact_text(self, text: str) -> str:
        return self._redactor.text(self._mask_sql(text))

    def build_preview(self) -> dict[str, Any]:
        target, plan = self._target, self._plan
        environment = target.project_env.environment
        header = {
            "project": target.project_env.project.slug,
            "environment": f"{environment.name} ({environment.kind})",
            "account": target.mapping.account or "default",
            "resource": f"{target.name} {target.resource.label()}",
        }
        body: dict[str, Any] = {
            "action": f"{self._request.tool}: {self.summary}",
            "live": (plan.live or target.resource.is_live()) or None,
        }
        reserved_names = {*header, *body, "side_effects", "warning"}
        for name, value in (plan.preview or self._request.arguments).items():
            body[f"its {name}" if name in reserved_names else name] = value
        if plan.because:
            body["because"] = plan.because
        if plan.irreversible:
            body["cannot_be_undone"] = plan.irreversible
        # Our own fields ignore the call's secrets, or an agent could hide one by passing it as the secret.
        return (
            mask_preview(header, self._context.redactor.mask)
            | mask_preview(body, self._mask_text)
            | self._describe_secret(may_show_value=True)
            | mask_preview({"side_effects": list(plan.side_effects) or None}, self._mask_text)
        )

    def build_audit_details(self) -> dict[str, Any]:
        """Everything about a change that the summary leaves out. A short read needs nothing more."""
        request = self._request
        if not request.returns_plan and len(self._full_summary) <= MAX_SUMMARY_LENGTH:
            return {}
        arguments = self._arguments
        argument_values = [*arguments.values(), *request.arguments.values()]
        preview = {name: value for name, value in self._plan.preview.items() if value not in argument_values}
        # A literal of several words is masked in place alone. By value, it could hide a statement.
        redactor = self._build_redactor(*filter(_SINGLE_WORD_PATTERN.fullmatch, self._sql_literals))
        details = {
            "arguments": redactor.data(arguments) | self._describe_secret(may_show_value=False),
            "preview": redactor.data(mask_preview(preview, self._mask_text)),
        }
        return {name: value for name, value in details.items() if value}

    def find_secret_warning(self) -> str | None:
        if not (secret := self._request.secret):
            return None
        return find_environment_mismatch(
            secret.value, self._classification, self._target, self._context.principal
        )

    @cached_property
    def _arguments(self) -> dict[str, Any]:
        items = self._request.arguments.items()
        return {name: self._mask_sql(value) if isinstance(value, str) else value for name, value in items}

    @cached_property
    def _full_summary(self) -> str:
        request, summary = self._request, self._plan.summary
        if not summary:
            arguments = self._arguments
            summary = f"{request.tool} {encode_json(arguments).decode()}" if arguments else request.tool
        return " ".join(self.redact_text(summary).split())

    @cached_property
    def _redactor(self) -> Redactor:
        return self._build_redactor(*self._sql_literals)

    @cached_property
    def _sql_literals(self) -> list[str]:
        return [literal for sql in self._request.sql_texts for literal in find_secret_literals(sql)]

    @cached_property
    def _preview_redactor(self) -> Redactor:
        """SQL literals are masked in place. By value, `crypt('drop table t')` would hide a statement."""
        return self._build_redactor()

    def _build_redactor(self, *literals: str) -> Redactor:
        secret = self._request.secret
        secrets = [
            value for value in (secret.value if secret else "", *literals) if len(value) >= _MIN_MASKED_LENGTH
        ]
        return self._context.app.credentials.build_redactor(*secrets) if secrets else self._context.redactor

    @cached_property
    def _masked_sql_texts(self) -> dict[str, str]:
        return {
            sql: masked for sql in self._request.sql_texts if (masked := mask_secret_literals(sql)) != sql
        }

    @cached_property
    def _classification(self) -> ValueClassification:
        secret, arguments = self._request.secret, self._request.arguments
        assert secret is not None
        return classify_value(str(arguments.get("key") or arguments.get("name") or secret.name), secret.value)

    def _describe_secret(self, *, may_show_value: bool) -> dict[str, Any]:
        if not (secret := self._request.secret):
            return {}
        classification = self._classification
        if not may_show_value:
            classification = replace(classification, is_secret=True, public_part=None)
        description = describe_value(secret.value, classification, secret.keyring_name)
        fields = {secret.name: description, "warning": self.find_secret_warning()}
        return mask_preview(fields, self._context.redactor.mask)

    def _mask_sql(self, text: str) -> str:
        for sql, masked_sql in self._masked_sql_texts.items():
            text = text.replace(sql, masked_sql)
        return text

    def _mask_text(self, text: str) -> str:
        return self._preview_redactor.mask(self._mask_sql(text))
