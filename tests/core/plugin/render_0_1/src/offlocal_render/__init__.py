"""The Render provider for offlocal."""

from typing import TYPE_CHECKING

from offlocal_render import deploys, health, logs, variables
from offlocal_render.service import provider

if TYPE_CHECKING:
    from offlocal.plugin.sandbox import SandboxPart

__all__ = ["deploys", "health", "logs", "provider", "variables"]


@provider.sandbox
def sandbox() -> "SandboxPart":
    from offlocal_render.sandbox import build

    return build()
