"""The Render provider for offlocal."""

from offlocal_render import deploys, domains, health, logs, variables
from offlocal_render.service import provider
lazy from offlocal.plugin.sandbox import SandboxPart
lazy from offlocal_render.sandbox import build_sandbox

__all__ = ["deploys", "domains", "health", "logs", "provider", "variables"]


@provider.sandbox
def create_sandbox() -> SandboxPart:
    return build_sandbox()
