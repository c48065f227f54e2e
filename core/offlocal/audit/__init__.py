"""Write and query the audit log."""
