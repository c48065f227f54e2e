"""Connections to upstream servers, over stdio and streamable HTTP."""
