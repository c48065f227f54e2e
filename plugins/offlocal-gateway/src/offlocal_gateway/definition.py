"""What the store keeps for one upstream."""

import hashlib
from collections.abc import Iterable, Mapping
from typing import Self

from pydantic import BaseModel, ConfigDict

from offlocal.plugin import Capability, Definition
from offlocal.sql import Dialect
from offlocal_gateway.launch import Launch
from offlocal_gateway.tools.description import ToolDescription
from offlocal_gateway.tools.proposal import infer_dialect, propose_capability, propose_sql_paths

KIND = "upstreams"
MAX_TOOL_COUNT = 1000


class StoredTool(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    accepted: ToolDescription | None = None
    """The last definition that a person accepted."""
    accepted_digests: list[str] = []
    """Of every definition that a person accepted. Mappings may run the server with different options."""
    pending: ToolDescription | None = None
    """A definition that the server listed and that no person has accepted."""
    capability: Capability
    """With `sql_paths`, the least that a call needs."""
    sql_paths: list[str] = []
    dialect: Dialect = "postgres"

    @property
    def latest(self) -> ToolDescription:
        description = self.pending or self.accepted
        assert description is not None
        return description

    @property
    def state(self) -> str:
        return "accepted" if not self.pending else "changed" if self.accepted else "new"

    def accept(self) -> Self:
        digests = list(dict.fromkeys([*self.accepted_digests, self.latest.digest]))
        return self.model_copy(update={"accepted": self.latest, "accepted_digests": digests, "pending": None})


class Upstream(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    launch: Launch
    tools: dict[str, StoredTool] = {}

    def serialize(self) -> Definition:
        return self.model_dump(mode="json", exclude_defaults=True)

    def list_pending_names(self) -> list[str]:
        return [name for name, tool in self.tools.items() if tool.pending]

    def compute_pending_digest(self) -> str:
        """Identifies the definitions that a person is shown, so that no later one is accepted unseen."""
        digests = [tool.pending.digest for tool in self.tools.values() if tool.pending]
        return hashlib.sha256(" ".join(digests).encode()).hexdigest()

    def record_listing(self, descriptions: Iterable[ToolDescription]) -> Self:
        """Note the new and changed tools as pending. This changes nothing that a person accepted."""
        tools = dict(self.tools)
        for description in descriptions:
            if tool := tools.get(description.name):
                pending = None if description.digest in tool.accepted_digests else description
                tools[description.name] = tool.model_copy(update={"pending": pending})
            elif len(tools) < MAX_TOOL_COUNT:
                is_deletion = propose_capability(description, is_classified=False) == "delete"
                tools[description.name] = StoredTool(
                    capability="delete" if is_deletion else "write",
                    sql_paths=propose_sql_paths(description),
                    pending=description,
                )
        return self.model_copy(update={"tools": tools})

    def propose_tool(self, name: str, tool: StoredTool) -> StoredTool:
        """What accepting would store. A changed tool never gets a weaker capability than it had."""
        if tool.pending is None:
            return tool
        dialect = infer_dialect(f"{name} {self.launch.describe()}")
        sql_paths = list(dict.fromkeys([*tool.sql_paths, *propose_sql_paths(tool.pending)]))
        capability = propose_capability(tool.pending, is_classified=bool(sql_paths and dialect))
        if tool.accepted is None:
            changes = {"capability": capability, "dialect": dialect or "postgres"}
        else:
            is_stricter = capability == "delete" or tool.capability == "read"
            changes = {"capability": capability if is_stricter else tool.capability}
        return tool.model_copy(update={**changes, "sql_paths": sql_paths})

    def propose_tools(self, name: str) -> dict[str, StoredTool]:
        return {key: self.propose_tool(name, tool) for key, tool in self.tools.items() if tool.pending}

    def accept_tools(self, tools: Mapping[str, StoredTool]) -> Self:
        accepted_tools = {name: tool.accept() for name, tool in tools.items()}
        return self.model_copy(update={"tools": self.tools | accepted_tools})


def format_proposals(tools: Mapping[str, StoredTool]) -> list[str]:
    """One line for each tool. A changed tool is followed by its new description."""
    width, lines = max(map(len, tools), default=0), []
    for name, tool in tools.items():
        sql = f", or what the SQL in {', '.join(tool.sql_paths)} needs" if tool.sql_paths else ""
        lines.append(f"  {name:<{width}}  {tool.capability}{sql}")
        if tool.accepted and tool.pending:
            lines += [f"    {line}" for line in tool.pending.describe_changes(tool.accepted)]
    return lines
