"""Resolve a call's project, environment and component to one mapped resource."""
