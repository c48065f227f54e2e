"""Administer a team that shares one store."""
