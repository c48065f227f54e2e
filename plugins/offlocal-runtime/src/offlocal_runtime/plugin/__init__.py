"""The offlocal plugin: it discovers the running apps and queries them."""

from offlocal_runtime.plugin import actions, diagnosis
from offlocal_runtime.plugin.declaration import provider

__all__ = ["actions", "diagnosis", "provider"]
