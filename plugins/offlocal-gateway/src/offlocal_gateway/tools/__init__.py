"""What is known about an upstream tool: its definition, its capability, its SQL and its pinned arguments."""
