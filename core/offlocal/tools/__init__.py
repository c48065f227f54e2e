"""The tools, independent of any transport. Every interface calls `call_tool`."""

from offlocal.tools.bootstrap import create_application, create_registry
lazy from offlocal.tools.dispatcher import call_tool

__all__ = ["call_tool", "create_application", "create_registry"]
