"""Small helpers that know nothing of projects, policy or providers."""
