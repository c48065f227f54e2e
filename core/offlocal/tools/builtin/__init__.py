"""The built-in tools. Importing a module declares its tools."""

from offlocal.tools.builtin import (  # noqa: F401
    actions,
    audit,
    change_sets,
    cross_provider,
    mappings,
    memory,
    policy,
    projects,
)
from offlocal.tools.builtin.declaration import BUILTIN_TOOLS

__all__ = ["BUILTIN_TOOLS"]
