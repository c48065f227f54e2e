"""Split an approval request's preview into the parts that a front end lays out separately."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from offlocal.change_sets.definition import TOOL
from offlocal.models.approval import ApprovalRequest
from offlocal.registry.plugins import Hook
from offlocal.registry.tools import ToolRegistry

_STEP_KEY_PATTERN = re.compile(r"step (\d+)")


@dataclass(frozen=True)
class StepPreview:
    number: int
    tool: str
    summary: str
    fields: Mapping[str, Any]
    """The step's preview, without the `action` field that `tool` and `summary` come from."""
    sql_names: frozenset[str]
    is_deployment: bool
    """The runner follows and verifies it before the next step starts."""


def list_step_previews(registry: ToolRegistry, request: ApprovalRequest) -> list[StepPreview]:
    """The list is empty unless `request` is for a change set."""
    return [
        _build_step_preview(registry, int(match[1]), preview)
        for key, preview in request.preview.items()
        if request.tool == TOOL and (match := _STEP_KEY_PATTERN.fullmatch(key))
    ]


def list_sql_names(registry: ToolRegistry, tool_name: str) -> frozenset[str]:
    """The names of the preview fields that hold SQL."""
    tool = registry.tools.get(tool_name)
    return frozenset(["sql", *(tool.parameters.sql_names if tool else ())])


def _build_step_preview(registry: ToolRegistry, number: int, preview: Mapping[str, Any]) -> StepPreview:
    fields = dict(preview)
    tool_name, _, summary = str(fields.pop("action")).partition(": ")
    tool = registry.tools.get(tool_name)
    is_deployment = bool(
        tool
        and tool.plugin
        and tool.action.capability == "deploy"
        and Hook.LIST_RELEASES in tool.plugin.hooks
    )
    return StepPreview(number, tool_name, summary, fields, list_sql_names(registry, tool_name), is_deployment)
