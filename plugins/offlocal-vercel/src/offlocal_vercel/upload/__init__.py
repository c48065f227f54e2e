"""Deployments from the checkout's own files."""
