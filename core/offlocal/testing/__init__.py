"""Test support for plugins: a guarded server in memory, conformance tests and cassettes."""

# pytest imports this package in every run, whether or not a test uses it.
lazy from offlocal.testing.cassettes import Cassettes
lazy from offlocal.testing.conformance import Conformance
lazy from offlocal.testing.server import GuardedServer

__all__ = ["Cassettes", "Conformance", "GuardedServer"]
