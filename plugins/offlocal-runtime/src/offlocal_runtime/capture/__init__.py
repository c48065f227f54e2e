"""Bounded records of what an app did. This runs on the app's own threads, so it must be fast."""
