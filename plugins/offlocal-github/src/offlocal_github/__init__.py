"""GitHub for offlocal: files, commits, pull requests, issues and Actions of one mapped repository."""

lazy from offlocal.plugin.sandbox import SandboxPart

from . import (  # noqa: F401 (importing them declares their actions and hooks)
    annotations,
    checks,
    commits,
    discovery,
    files,
    health,
    issues,
    job_log,
    merges,
    overview,
    pulls,
    releases,
    reviews,
    runs,
    triggers,
)
from .api import provider
lazy from .commands import build_command_spec
lazy from .sandbox import build_sandbox_part

__all__ = ["provider"]

provider.commands(lambda: build_command_spec())


@provider.sandbox
def build_sandbox() -> SandboxPart:
    return build_sandbox_part()
