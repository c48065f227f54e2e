"""Mask a preview, and render it for the person who decides."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from offlocal.models.approval import ApprovalRequest, ApprovalStatus
from offlocal.redaction import reveal_controls

_SYNTAX_PATTERN = re.compile(r"""[\s;,'"`*()$]""")
_HIDDEN_SYNTAX_WARNING = (
    "Warning: the masked part holds spaces or punctuation, so it may be more than a secret."
)
_RESULT_DESCRIPTIONS = {
    None: "The call was started; its outcome is not recorded yet.",
    "success": "The call ran and succeeded.",
    "error": "The call ran and failed.",
    "not_executed": "The call was stopped before it changed anything.",
    "unknown": "The call was sent, and its outcome is unknown.",
}


def mask_preview(preview: Mapping[str, Any], mask: Callable[[str], str]) -> dict[str, Any]:
    """Only a top-level None is left out: an empty value, or a nested null, is sent to the provider."""
    masked: dict[str, Any] = _mask_value(
        {name: value for name, value in preview.items() if value is not None}, mask
    )
    return masked


def render_request(request: ApprovalRequest) -> str:
    """Everything that the person needs in order to decide, as plain lines."""
    lines = [render_preview(request.preview), f"asked by: {request.agent} ({request.requester})"]
    return "\n".join([*lines, f"why: {request.reason}"])


def render_preview(preview: Mapping[str, Any]) -> str:
    return "\n".join(f"{name.replace('_', ' ')}: {render_value(value)}" for name, value in preview.items())


def render_value(value: object) -> str:
    text = _format_value(value)
    # Indentation keeps an agent's text from posing as one of our lines.
    return "".join(f"\n  | {line}" for line in text.splitlines()) if "\n" in text else text


def describe_outcome(request: ApprovalRequest) -> str:
    """One sentence on what became of the request, including whether its call ran."""
    if request.is_allowance and request.use_count:
        usage = f"It covered {request.use_count} call{'s' * (request.use_count > 1)}."
    else:
        usage = _RESULT_DESCRIPTIONS[request.result] if request.use_count else "It authorized no call."
    match request.status:
        case ApprovalStatus.PENDING:
            return "It is waiting for a decision."
        case ApprovalStatus.APPROVED | ApprovalStatus.USED:
            return f"It was approved by {request.decided_by}. " + (
                usage if request.use_count else "It is not used yet."
            )
        case ApprovalStatus.DENIED:
            return f"It was denied by {request.decided_by}. {usage}"
        case ApprovalStatus.REVOKED:
            return f"It was revoked{f' by {request.revoked_by}' if request.revoked_by else ''}. {usage}"
        case ApprovalStatus.EXPIRED:
            return f"It has expired. {usage}"
        case ApprovalStatus.SUPERSEDED if request.is_allowance:
            return f"It was replaced by a newer allowance. {usage}"
        case ApprovalStatus.SUPERSEDED:
            return "The call already ran under a rule or an allowance, so it needs no decision."


def _format_value(value: object, *, is_nested: bool = False) -> str:
    match value:
        case None:
            return "null"
        case bool():
            return "yes" if value else "no"
        case "":
            return '""'
        case Mapping() if value and not is_nested:
            return "\n".join(
                f"{name}: {render_value(child) if _is_block(child) else _format_value(child, is_nested=True)}"
                for name, child in value.items()
            )
        case list() | tuple() if value and not is_nested:
            return "\n".join(_format_value(item, is_nested=True) for item in value)
    return str(value)


def _is_block(value: object) -> bool:
    """A nested value that takes several lines gets its own indentation."""
    return isinstance(value, Mapping | list | tuple) or (isinstance(value, str) and "\n" in value)


def _mask_value(value: Any, mask: Callable[[str], str]) -> Any:
    if isinstance(value, Mapping):
        return {_mask_text(str(name), mask): _mask_value(child, mask) for name, child in value.items()}
    if isinstance(value, list | tuple):
        return [_mask_value(item, mask) for item in value]
    return value if value is None or isinstance(value, bool | int | float) else _mask_text(str(value), mask)


def _mask_text(text: str, mask: Callable[[str], str]) -> str:
    """Invisible characters are shown as escapes rather than dropped, because they are sent too."""
    masked_text = mask(text)
    # Text that is formatted like a password could otherwise hide a whole statement from the person.
    hides_syntax = len(_SYNTAX_PATTERN.findall(masked_text)) < len(_SYNTAX_PATTERN.findall(text))
    return reveal_controls(masked_text) + (f"\n{_HIDDEN_SYNTAX_WARNING}" if hides_syntax else "")
