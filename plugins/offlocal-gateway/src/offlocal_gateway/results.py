"""Convert a tool's result to the data of a reply. The guard masks and truncates it."""

import json
from contextlib import suppress
from typing import Any

lazy from mcp_types import CallToolResult, ContentBlock

from offlocal.plugin import ProviderError


def convert_result(upstream_name: str, result: CallToolResult) -> dict[str, Any]:
    texts = [text for block in result.content if (text := _get_text(block)) is not None]
    text, structured = "\n".join(texts), result.structured_content
    if result.is_error:
        raise ProviderError(f"{upstream_name} reported an error: {text or structured or 'no detail'}")
    data: dict[str, Any] = {"text": text} if texts else {}
    # Most servers send the same data in both forms.
    if structured is not None and not (isinstance(structured, dict) and [*structured.values()] == [text]):
        data = {"structured": structured} | ({} if _is_json_of(text, structured) else data)
    if omitted := [f"{block.type} content" for block in result.content if _get_text(block) is None]:
        data["omitted"] = (
            f"Only text can be masked, so this was left out: {', '.join(dict.fromkeys(omitted))}."
        )
    return data


def _get_text(block: ContentBlock) -> str | None:
    if block.type == "text":
        return block.text
    if block.type == "resource_link":
        return f"{block.name}: {block.uri}"
    return getattr(block.resource, "text", None) if block.type == "resource" else None


def _is_json_of(text: str, value: Any) -> bool:
    with suppress(ValueError, RecursionError):
        parsed = json.loads(text)
        return bool(value in (parsed, {"result": parsed}))
    return False
