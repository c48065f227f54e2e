"""The response to a tool call."""

from functools import partial
from typing import Any

from offlocal.redaction import Redactor
from offlocal.responses.truncation import TRUNCATION_NOTICE_BYTES, truncate_data


class ToolResponse(dict[str, Any]):
    """A finished response: it has a `status`, and is already masked and truncated."""


def build_ok_response(
    fields: dict[str, Any], redactor: Redactor, max_bytes: int, hint: str = ""
) -> ToolResponse:
    """`hint` tells the caller how to get what was truncated."""
    if "status" in fields:
        fields = {"data": fields}  # A result's own `status` must not pose as the call's.
    data, notice = truncate_data(
        fields, partial(redactor.data, max_length=max_bytes), max_bytes - TRUNCATION_NOTICE_BYTES - len(hint)
    )
    return ToolResponse(
        {"status": "ok", **data, **({"truncated": f"{notice} {hint}".strip()} if notice else {})}
    )
