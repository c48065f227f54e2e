"""Analyses that do not affect a statement's label: secrets in its text and result, and the rows it writes."""
