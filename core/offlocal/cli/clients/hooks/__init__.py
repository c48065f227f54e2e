"""The shell hook: the client's setting that runs `offlocal hook CLIENT` before each shell command."""

from offlocal.cli.clients.hooks.formats import HookFile, find_hook_file
from offlocal.cli.clients.hooks.installation import (
    HookPlan,
    is_hook_package_installed,
    plan_hook_addition,
    plan_hook_removal,
)

__all__ = [
    "HookFile",
    "HookPlan",
    "find_hook_file",
    "is_hook_package_installed",
    "plan_hook_addition",
    "plan_hook_removal",
]
