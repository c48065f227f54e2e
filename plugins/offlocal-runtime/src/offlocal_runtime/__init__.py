"""Inspect a running app. In the app: `from offlocal_runtime import attach`, then `attach(...)`."""

from offlocal_runtime.attachment import attach

__all__ = ["attach"]
